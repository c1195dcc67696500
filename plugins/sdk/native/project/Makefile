# Builds the guagua command with this project's plugin in it.
.PHONY: guagua
guagua:
	go build -mod=mod -o $@ .
