package main

import "errors"

type reportCmd struct{}

func (*reportCmd) Run() error { return errors.New("not built yet") }
