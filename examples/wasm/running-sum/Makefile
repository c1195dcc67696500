# The source is the project that `guagua new go` writes.
override SOURCE = ../../../plugins/sdk/go/algorithm
include ../../../plugins/sdk/go/project/Makefile
