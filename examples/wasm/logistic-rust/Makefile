include ../../../plugins/sdk/rust/project/Makefile
