package phrase

import "strings"

// These lists are fixed, and no user's rule adds to them, because fingerprints depend on them.
const titledNouns = `document page sheet worksheet workbook note board card list folder calendar dashboard milestone playlist
	issue ticket report form post article event meeting album chart `

var (
	// titledKinds may have names of several words.
	titledKinds = setOf(titledNouns)
	// kinds are the things that callers name.
	kinds = setOf(titledNouns + `table column relation view index schema database collection keyspace dataset bucket queue topic stream key
		file directory label tag branch ref repository repo package module plugin library
		project workspace organization org team group role user username member account tenant customer contact channel room space site
		namespace pod container deployment service cluster node volume image video secret function job task workflow pipeline model agent
		tool prompt resource entity object item element record template symbol ticker catalog toolset scene layer sprint city location host server app skill
		region zone domain component identifier product campaign environment warehouse vault
		spreadsheet stack instance device store thread conversation snippet alias partition shard assistant`)
	// choices are what a caller picks a value for, as in "Unsupported language: elvish".
	choices = setOf("language locale timezone currency command format mode value category action operator unit style voice theme country metric")
	// namedByCallers are the words that an error's own code never follows.
	namedByCallers = setOf("field parameter argument property option column table label tag branch channel folder named called")
	// commonWords follow a kind without being a name, as in "user session not found".
	commonWords = setOf(`id name type path url uri data value field parameter argument property content body text size format version state status
		mode limit quota token session credential password permission access scope error result response request input output call use
		execution configuration config setting connection handler definition metadata info system endpoint method entry reference
		a an the this that it is are was were be has have does do did not no and or but with without for to of in on at by from as
		already still also available registered defined named called titled matching exists either specified requested given provided found exist failed missing invalid unknown required
		expired denied disabled unavailable timeout creation deletion update upload download list search query lookup forbidden unauthorized`)
	// parts are what a thing has or does. Only a sentence that is plainly about a name makes one of them a name.
	parts = setOf(`profile owner admin administrator policy header footer process log run step root balance budget credit plan tier usage rule license certificate
		provider runtime registry manager daemon backend gateway api cache build tree memory storage disk trash capacity lock cursor pool link address email phone number
		code slug title detail summary message history count length period window threshold time date handle binary script manifest snapshot
		export import sync scan check read write load start startup restart shutdown reload reply answer support health login auth approval consent
		stdout stdin stderr loop line mismatch conflict overload outage crash fault discovery quality option default source target level range
		deadline scheduler worker runner executor avatar attribute checksum signature backup restore recovery signup
		again first yet now instead itself out up down here there which who you we they can could may will would must should if when while because
		before after until since than so too only both all any more other busy full empty open offline online ready absent`)
	// leads come before a kind whose name then ends the clause, as in "no row in table orders".
	leads    = setOf("in on for to from of into opening reading loading fetching creating deleting updating calling running")
	refusals = setOf("unknown unrecognized unrecognised unsupported invalid such")
	// verbs start what a sentence says of its subject.
	verbs = setOf("is was has had does doesn did isn cannot can could not already may returned exited belongs contains requires")
	// runnables may be the subject of "failed". After other kinds, the word before it is an action, as in "image resize failed".
	runnables = setOf("tool job task workflow pipeline function agent container pod")
)

var (
	// The name follows a kind that follows one of these, and ends the clause.
	openings = []string{"no such ", "unknown ", "unrecognized ", "find ", "find the ", "locate ", "denied for ", "denied to ", "denied on ", "failed for ", "access to ", "found in ", "exist in ", "exist on "}
	// The name stands between a kind and one of these, or after both and a colon.
	findings = []string{
		"not found", "was not found", "is not found", "could not be found", "cannot be found", "does not exist", "doesn't exist", "not exist",
		"no longer exists", "already exists", "is not registered", "has no column",
	}
	// The name follows a kind, one of these and a colon.
	reports = append([]string{"is locked", "is archived", "is disabled", "is not available"}, findings...)
	// Any verb after one of these is a lead too.
	attempts = []string{"failed to ", "unable to ", "cannot ", "can't ", "could not ", "couldn't ", "permission to ", "allowed to ", "authorized to "}
	// What was sought follows one of these.
	searches = []string{"found for ", "no results for ", "no matches for ", "no match for ", " matching ", "did you mean "}
	// What a validator says is about a field, as in "Customer birthday is required", and each field is its own problem.
	validations = []string{"is required", "is missing", "is invalid", "is not valid", "is not a valid", "is too ", "is not set", "cannot be empty", "cannot be blank", "cannot be null"}
	clauseEnds  = []string{" in ", " on ", " at ", " for ", " from ", " of ", " within ", " because ", " (", " - "}
	// A word with one of these endings is more often English than a name.
	endings = []string{"ed", "ing", "ly", "tion", "sion", "ment", "ity", "ness", "ance", "ence", "ure", "able", "ible"}
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[string(appendFolded(nil, word))] = true
	}
	return set
}

func isIn(set map[string]bool, word string) bool {
	var buffer [maxWord]byte
	return set[string(appendFolded(buffer[:0], word))]
}
