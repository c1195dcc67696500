package s3

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// A refusal is a server's answer to a request that has failed.
type refusal struct {
	status        int
	Code, Message string
}

func readRefusal(response *http.Response, credentials aws.Credentials) *refusal {
	r := &refusal{status: response.StatusCode}
	_ = xml.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(r) // not every answer has a document
	for _, private := range []string{credentials.SessionToken, credentials.SecretAccessKey, credentials.AccessKeyID} {
		if private != "" {
			r.Message = strings.ReplaceAll(r.Message, private, "********")
		}
	}
	return r
}

// passing reports whether the same request may yet succeed.
func (r *refusal) passing() bool {
	return r.status >= http.StatusInternalServerError && r.status != http.StatusNotImplemented ||
		r.status == http.StatusTooManyRequests || r.Code == "RequestTimeout"
}

func (r *refusal) Error() string {
	text := "S3 says " + cmp.Or(r.Code, fmt.Sprint(r.status, " ", http.StatusText(r.status)))
	if r.Message != "" {
		text += fmt.Sprintf(" (%.300s)", strings.TrimSuffix(r.Message, "."))
	}
	if r.status == http.StatusForbidden {
		text += ": check the AWS credentials and their rights"
	}
	return text
}

// Is counts a missing bucket as a fault of its own, since no write would make it.
func (r *refusal) Is(target error) bool {
	return target == fs.ErrNotExist && r.status == http.StatusNotFound && r.Code != "NoSuchBucket" ||
		target == fs.ErrPermission && r.status == http.StatusForbidden
}
