package main

import (
	"fmt"
	"net/url"
	"reflect"

	"github.com/alecthomas/kong"

	"github.com/mcp-faultline/faultline/internal/query"
)

// filterFlags are --method and a flag for each filter. Make them with newFilterFlags.
type filterFlags struct {
	Method string `help:"An MCP method, or all. The default is tools/call, and refusals whose method is not known." group:"Filters"`
	kong.Plugins
}

func newFilterFlags() filterFlags {
	var fields []reflect.StructField
	for _, filter := range query.Filters {
		tag := fmt.Sprintf(`name:"%[1]s" help:"Only this %[1]s. Repeat it to keep several." sep:"none" placeholder:"NAME" group:"Filters"`, filter)
		if filter == "version" {
			tag += ` env:"-"` // Install scripts set FAULTLINE_VERSION, and mean Faultline's.
		}
		fields = append(fields, reflect.StructField{Name: "Only_" + filter, Type: reflect.TypeFor[[]string](), Tag: reflect.StructTag(tag)})
	}
	return filterFlags{Plugins: kong.Plugins{reflect.New(reflect.StructOf(fields)).Interface()}}
}

// params returns the flags as parameters of the API.
func (f filterFlags) params() url.Values {
	params := url.Values{"method": {f.Method}}
	for i, filter := range query.Filters {
		if names := reflect.ValueOf(f.Plugins[0]).Elem().Field(i).Interface().([]string); len(names) > 0 {
			params[filter] = names
		}
	}
	return params
}
