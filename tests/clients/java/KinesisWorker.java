import java.net.URI;
import java.nio.charset.StandardCharsets;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.cloudwatch.CloudWatchAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.kinesis.KinesisAsyncClient;
import software.amazon.kinesis.common.ConfigsBuilder;
import software.amazon.kinesis.common.InitialPositionInStream;
import software.amazon.kinesis.common.InitialPositionInStreamExtended;
import software.amazon.kinesis.coordinator.Scheduler;
import software.amazon.kinesis.exceptions.InvalidStateException;
import software.amazon.kinesis.exceptions.ShutdownException;
import software.amazon.kinesis.lifecycle.events.InitializationInput;
import software.amazon.kinesis.lifecycle.events.LeaseLostInput;
import software.amazon.kinesis.lifecycle.events.ProcessRecordsInput;
import software.amazon.kinesis.lifecycle.events.ShardEndedInput;
import software.amazon.kinesis.lifecycle.events.ShutdownRequestedInput;
import software.amazon.kinesis.metrics.NullMetricsFactory;
import software.amazon.kinesis.processor.ShardRecordProcessor;
import software.amazon.kinesis.processor.SingleStreamTracker;
import software.amazon.kinesis.retrieval.polling.PollingConfig;

/** Prints the data of the Kinesis stream "feed" at the given endpoint, until SIGTERM. */
public class KinesisWorker implements ShardRecordProcessor {
  public static void main(String[] arguments) {
    System.setProperty("aws.cborEnabled", "false");
    var kinesis = KinesisAsyncClient.builder().endpointOverride(URI.create(arguments[0]))
        .httpClientBuilder(NettyNioAsyncHttpClient.builder().protocol(Protocol.HTTP1_1)).build();
    var start = InitialPositionInStreamExtended.newInitialPosition(InitialPositionInStream.TRIM_HORIZON);
    var configs = new ConfigsBuilder(new SingleStreamTracker("feed", start), "leases", kinesis,
        DynamoDbAsyncClient.create(), CloudWatchAsyncClient.create(), "worker", KinesisWorker::new);

    // Otherwise KCL reports to CloudWatch, and asks EC2's metadata address what it runs on.
    var metrics = configs.metricsConfig().metricsFactory(new NullMetricsFactory());
    var leases = configs.leaseManagementConfig();
    leases.workerUtilizationAwareAssignmentConfig().disableWorkerMetrics(true);

    leases.failoverTimeMillis(3000).leaseAssignmentIntervalMillis(500L);
    var retrieval = configs.retrievalConfig()
        .retrievalSpecificConfig(new PollingConfig("feed", kinesis).idleTimeBetweenReadsInMillis(200));
    var scheduler = new Scheduler(configs.checkpointConfig(), configs.coordinatorConfig(), leases,
        configs.lifecycleConfig(), metrics, configs.processorConfig(), retrieval);
    Runtime.getRuntime().addShutdownHook(new Thread(scheduler::shutdown));
    scheduler.run();
  }

  @Override
  public void processRecords(ProcessRecordsInput input) {
    try {
      input.checkpointer().checkpoint();
    } catch (InvalidStateException | ShutdownException error) {
      throw new IllegalStateException(error);
    }
    for (var record : input.records()) System.out.println(StandardCharsets.UTF_8.decode(record.data()));
  }

  @Override
  public void initialize(InitializationInput input) {}

  @Override
  public void leaseLost(LeaseLostInput input) {}

  @Override
  public void shardEnded(ShardEndedInput input) {}

  @Override
  public void shutdownRequested(ShutdownRequestedInput input) {}
}
