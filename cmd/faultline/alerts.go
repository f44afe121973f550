package main

import "errors"

type alertsCmd struct{}

func (*alertsCmd) Run() error { return errors.New("not built yet") }
