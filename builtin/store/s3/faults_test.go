package s3

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/guagua-go/guagua/internal/testenv"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/store"
)

func serve(t *testing.T, handler http.HandlerFunc) (url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// against returns the store of a server that does what a real one rarely does.
func against(t *testing.T, handler http.HandlerFunc) store.Store {
	testenv.NoAWS(t)
	t.Setenv("AWS_ACCESS_KEY_ID", testenv.S3Key)
	t.Setenv("AWS_SECRET_ACCESS_KEY", testenv.S3Secret)
	t.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
	t.Setenv("AWS_ENDPOINT_URL_S3", serve(t, handler))
	return files(nil)
}

func TestAReadSurvivesAnotherRegionABusyServerAndABrokenStream(t *testing.T) {
	text := strings.Repeat("0123456789", 10)
	var requests atomic.Int32
	s := against(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"1"`)
		switch n := requests.Add(1); {
		case !strings.Contains(r.Header.Get("Authorization"), "/eu-west-2/s3/"):
			w.Header().Set("X-Amz-Bucket-Region", "eu-west-2")
			w.WriteHeader(http.StatusMovedPermanently)
		case n == 3:
			w.WriteHeader(http.StatusServiceUnavailable)
		case n == 4:
			w.Header().Set("Content-Length", "100")
			io.WriteString(w, text[:37])
		default:
			http.ServeContent(w, r, "", time.Now(), strings.NewReader(text))
		}
	})
	if got, err := store.ReadFile(s, "s3://bucket/key"); string(got) != text || requests.Load() != 5 {
		t.Errorf("got %q and %v in %d requests", got, err, requests.Load())
	}
}

func TestAListingComesInEncodedPagesWithAMarker(t *testing.T) {
	s := against(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<ListBucketResult><EncodingType>url</EncodingType>", map[string]string{
			"": "<Contents><Key>f/</Key></Contents><Contents><Key>f/a+b%2B</Key></Contents>" +
				"<IsTruncated>true</IsTruncated><NextContinuationToken>n+/=</NextContinuationToken>",
			"n+/=": "<CommonPrefixes><Prefix>f/a/</Prefix></CommonPrefixes>",
		}[r.FormValue("continuation-token")], "</ListBucketResult>")
	})
	if got, err := s.List("s3://b/f"); len(got) != 2 || got[0].Path != "s3://b/f/a" || got[1].Path != "s3://b/f/a b+" {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestAnUploadThatFailsAtTheLastIsAborted(t *testing.T) {
	var aborted atomic.Bool
	s := against(t, func(w http.ResponseWriter, r *http.Request) {
		io.Copy(io.Discard, r.Body)
		switch r.Method + " " + r.URL.RawQuery {
		case "POST uploads=":
			io.WriteString(w, "<InitiateMultipartUploadResult><UploadId>7</UploadId></InitiateMultipartUploadResult>")
		case "POST uploadId=7":
			io.WriteString(w, "  <Error><Code>InternalError</Code></Error>")
		case "DELETE uploadId=7":
			aborted.Store(true)
		}
	})
	if wantError(t, s.Write("s3://b/key", 0, store.Bytes(make([]byte, partSize+1))), "InternalError"); !aborted.Load() {
		t.Error("the parts were left on the server")
	}
}

func TestKeysThatAServerRepeatsAreMasked(t *testing.T) {
	s := against(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "<Error><Code>Bad</Code><Message>"+r.Header.Get("Authorization")+"</Message></Error>", http.StatusBadRequest)
	})
	_, err := s.Stat("s3://b/key")
	wantError(t, err, "Credential=********/")
}

func TestASilentServerIsGivenUp(t *testing.T) {
	against(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	_, err := files(plugins.Settings{timeout.Key: "100ms"}).Stat("s3://b/key")
	wantError(t, err, "no S3 server answers at http://127.0.0.1:")
}

func TestAmazonsAddresses(t *testing.T) {
	for _, c := range []struct{ bucket, region, want string }{
		{"plain", "eu-west-2", "https://plain.s3.eu-west-2.amazonaws.com/a%20b/c%2B"},
		{"with.dots", "us-east-1", "https://s3.us-east-1.amazonaws.com/with.dots/a%20b/c%2B"},
		{"plain", "cn-north-1", "https://plain.s3.cn-north-1.amazonaws.com.cn/a%20b/c%2B"},
	} {
		if got := new(service).address(object{c.bucket, "a b/c+"}, c.region); got.String() != c.want {
			t.Errorf("got %s, want %s", &got, c.want)
		}
	}
}
