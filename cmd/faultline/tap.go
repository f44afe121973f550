package main

import "errors"

type tapCmd struct{}

func (*tapCmd) Run() error { return errors.New("not built yet") }
