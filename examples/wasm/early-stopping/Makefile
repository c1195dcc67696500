GUAGUA_SDK = ../../../plugins/sdk/assemblyscript/guagua
include $(GUAGUA_SDK)/../project/Makefile
