// A Go test that starts its own server. docs/go-and-java.md shows startFreshet.
package subprocess

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

func startFreshet(t *testing.T) *dynamodb.Client {
	server := exec.Command("freshet", "serve", "--db", ":memory:", "--port", "0",
		"--test-controls", "--stop-with-stdin")
	server.Stderr = os.Stderr
	stdin, _ := server.StdinPipe()
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { stdin.Close(); server.Wait() })

	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal("Freshet did not start")
	}
	return dynamodb.New(dynamodb.Options{
		BaseEndpoint: aws.String(strings.TrimSpace(line[strings.Index(line, "http"):])),
		Region:       "us-east-1",
		Credentials:  credentials.NewStaticCredentialsProvider("local", "local", ""),
	})
}

// The second CreateTable would fail if the two shared a server.
func TestEachServerHasItsOwnTables(t *testing.T) {
	for range 2 {
		db := startFreshet(t)
		created, err := db.CreateTable(t.Context(), &dynamodb.CreateTableInput{
			TableName:            aws.String("orders"),
			BillingMode:          "PAY_PER_REQUEST",
			AttributeDefinitions: []types.AttributeDefinition{{AttributeName: aws.String("id"), AttributeType: "S"}},
			KeySchema:            []types.KeySchemaElement{{AttributeName: aws.String("id"), KeyType: "HASH"}},
		})
		if err != nil {
			t.Fatal(err)
		}
		t.Log("created", *created.TableDescription.TableName, "at", *db.Options().BaseEndpoint)
	}
}
