package main

import "errors"

type dashboardsCmd struct{}

func (*dashboardsCmd) Run() error { return errors.New("not built yet") }
