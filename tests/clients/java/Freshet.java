import java.io.IOException;
import java.net.URI;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** A server in memory, on a free port. */
record Freshet(Process process, URI endpoint) implements AutoCloseable {
  static Freshet start() throws IOException {
    var process = new ProcessBuilder("freshet", "serve", "--db", ":memory:", "--port", "0",
        "--test-controls", "--stop-with-stdin")
        .redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String line = process.inputReader().readLine();
    if (line == null) throw new IOException("Freshet did not start");
    return new Freshet(process, URI.create(line.substring(line.indexOf("http"))));
  }

  DynamoDbClient client() {
    return DynamoDbClient.builder().endpointOverride(endpoint).region(Region.US_EAST_1)
        .credentialsProvider(() -> AwsBasicCredentials.create("local", "local")).build();
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
