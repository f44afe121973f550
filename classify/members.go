package classify

import "bytes"

// A member is what a key in an error's structure stands for.
type member uint8

const (
	memberOther member = iota
	memberEcho         // what the caller sent, and other things that are no evidence

	memberMessage
	memberTitle
	memberDetail
	memberDetails
	memberDescription
	memberData
	memberContent
	memberAside
	memberError
	memberErrors
	memberReason
	memberCode
	memberType
	memberName
	memberStatus
	memberField

	memberRetry // a flag, a count or an object
	memberRetryable
	memberNotRetryable
	memberWaitSeconds
	memberWaitMillis
	memberReset
	memberRequestID
	memberScope
	memberAddon
	memberIdempotencyKey
	memberReplay

	memberJSONRPC
	memberIsError
	memberResultType
	memberSuccess
	memberGraphQL
	memberX402
)

// memberKeys are written in lower case without separators, and match any spelling.
var memberKeys = map[member][]string{
	memberEcho: {
		"input", "inputs", "arguments", "args", "params", "request", "config", "query", "variables", "value", "values",
		"rejectedvalue", "received", "expected", "ctx", "options", "schema", "accepts", "inputrequests", "elicitations", "annotations",
		"submitted", "provided", "supplied", "given", "echo", "parameters", "toolinput", "toolargs", "toolarguments", "requestbody", "requestdata",
		"requestparams", "requestpayload", "originalrequest", "invalidvalue", "attemptedvalue", "providedvalue",
	},
	memberMessage: {
		"message", "messages", "msg", "errormessage", "errormessages", "errormsg", "errmsg", "errortext", "errorsummary", "errordetail",
		"statusmessage", "statustext", "usermessage", "developermessage", "longmessage", "displaymessage", "defaultmessage", "faultstring",
		"description", "summary", "text", "body", "responsebody", "raw", "stderr", "exception", "issue", "info", "cause", "nonfielderrors", "wwwauthenticate",
		"mensaje", "mensagem", "detalle", "detalles", "descripcion", "titulo", "detalhe", "descricao", "motivo", "xmotivo", "nachricht", "fehlermeldung", "messaggio",
	},
	memberTitle:       {"title"},
	memberDetail:      {"detail"},
	memberDetails:     {"details", "errordetails"},
	memberDescription: {"errordescription"},
	memberData:        {"data", "response", "result"},
	memberContent:     {"content"},
	memberAside:       {"hint", "suggestion", "help", "note", "information", "resolution", "warning"},
	memberError:       {"error", "err", "erro", "erreur", "fehler", "errore", "fault"},
	memberErrors:      {"errors", "issues", "fielderrors", "validationerrors", "violations", "fieldviolations", "invalidparams", "errores"},
	memberReason:      {"reason", "errorreason", "failurereason", "failedreason", "failreason", "blockreason", "finishreason"},
	memberCode: {
		"code", "errorcode", "errcode", "subcode", "declinecode", "faultcode", "sqlstate", "errno", "codename", "errorname", "errorkey",
		"errorid", "category", "kind", "tag", "classification", "quotaid", "codigo", "failurecode", "statusdetail",
	},
	memberType:         {"type", "errortype", "errorclass", "exceptiontype"},
	memberName:         {"name"},
	memberStatus:       {"status", "statuscode", "httpstatus", "httpstatuscode", "httpcode", "responsecode", "upstreamstatus"},
	memberField:        {"path", "loc", "field", "fieldname", "param", "parameter", "pointer", "instancepath", "property"},
	memberRetry:        {"retry", "retryinfo", "retryadvice", "retryhint", "retryability", "retrypolicy", "retrystrategy", "retrybehavior"},
	memberRetryable:    {"safetoretry", "retrysafe", "retryallowed", "allowretry", "retrypossible", "retryrecommended", "mayretry", "oktoretry", "retryeligible", "eligibleforretry", "retrypermitted", "temporary", "istemporary", "reintentable"},
	memberNotRetryable: {"noretry", "donotretry", "dontretry", "shouldnotretry", "cannotretry", "neverretry"},
	memberWaitSeconds: {"retryafter", "retryafterseconds", "retryaftersecs", "retryaftersec", "retrydelay", "retryin", "retryinseconds", "retryat", "waitseconds", "backoffseconds",
		"retryafters", "retrydelayseconds", "retryaftertime", "tryagainin", "tryagainafter", "cooldownseconds"},
	memberWaitMillis: {"retryafterms", "retryaftermillis", "retryaftermilliseconds", "retrydelayms", "retryinms", "waitms", "backoffms"},
	memberReset: {"reset", "resetat", "resetsat", "resetin", "resetsin", "resetsinseconds", "resettime", "ratelimitreset", "xratelimitreset",
		"resets", "resetafter", "resetinseconds", "resetafterseconds", "resetdate", "resetson", "quotareset", "quotaresetat", "quotaresetsat", "limitresetat", "nextreset", "nextresetat"},
	memberRequestID:      {"requestid", "xrequestid", "correlationid"},
	memberScope:          {"requiredscope", "requiredscopes", "missingscopes"},
	memberAddon:          {"requiredaddon"},
	memberIdempotencyKey: {"idempotencykey"},
	memberReplay:         {"idempotentreplay"},
	memberJSONRPC:        {"jsonrpc"},
	memberIsError:        {"iserror"},
	memberResultType:     {"resulttype"},
	memberSuccess:        {"success", "ok"},
	memberGraphQL:        {"locations", "extensions"},
	memberX402:           {"x402version"},
}

var membersByKey = func() map[string]member {
	byKey := map[string]member{}
	for m, keys := range memberKeys {
		for _, key := range keys {
			byKey[key] = m
		}
	}
	return byKey
}()

func memberNamed(key string) member {
	var buffer [maxKeyBytes]byte
	name := appendKey(buffer[:0], key)
	m, known := membersByKey[string(name)]
	switch {
	case known:
	case flagNamed(name) != memberOther:
		return flagNamed(name)
	case bytes.HasSuffix(name, []byte("message")), bytes.HasSuffix(name, []byte("msg")), bytes.HasSuffix(name, []byte("error")):
		return memberMessage // each vendor has its own: retMsg, sub_msg, originalError
	case bytes.HasPrefix(name, []byte("err")) && !bytes.HasSuffix(name, []byte("url")) && !bytes.HasSuffix(name, []byte("uri")):
		return memberReason
	}
	return m
}

const maxKeyBytes = 64

// appendKey appends a name in the one form that all its spellings share.
func appendKey(dst []byte, name string) []byte {
	for i := range min(len(name), maxKeyBytes) {
		if c := name[i]; isLetter(c) {
			dst = append(dst, c|0x20)
		} else if isDigit(c) || c >= 0x80 {
			dst = append(dst, c)
		}
	}
	return dst
}

type memberSet uint64

func (s memberSet) all(members ...member) bool {
	for _, m := range members {
		if s&(1<<m) == 0 {
			return false
		}
	}
	return true
}

// envelope names the dialect of an object with these members, if it is an envelope.
func (s memberSet) envelope(isRoot bool) string {
	switch {
	case s.all(memberJSONRPC):
		return "jsonrpc"
	case s.all(memberIsError), s.all(memberResultType):
		return "tool_result"
	case s.all(memberGraphQL, memberMessage):
		return "graphql"
	case !isRoot:
		return ""
	case s.all(memberX402):
		return "x402"
	case s.all(memberTitle, memberStatus), s.all(memberTitle, memberType), s.all(memberDetail, memberStatus):
		return "problem_details"
	case s.all(memberSuccess):
		return "success_data_error"
	case s.all(memberDescription):
		return "oauth"
	case s.all(memberCode, memberError):
		return "code_error_details"
	}
	return "json"
}
