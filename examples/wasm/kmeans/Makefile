GUAGUA_SDK = ../../../plugins/sdk/c/guagua
include $(GUAGUA_SDK)/../project/Makefile
