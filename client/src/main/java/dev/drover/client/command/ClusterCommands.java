package dev.drover.client.command;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.drover.client.connection.Tracker;
import dev.drover.client.report.ClusterTables;
import dev.drover.protocol.message.AdminServiceGrpc;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.DrainHostRequest;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover cluster}. */
@Command(
    name = "cluster",
    description = "Show the workers, or take one out.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {ClusterCommands.Status.class, ClusterCommands.Drain.class})
final class ClusterCommands {
  private ClusterCommands() {}

  @Command(name = "status", description = "Show capacity, workers and queues.")
  static final class Status extends ClusterCall {
    @Override
    int run(Tracker tracker) throws IOException {
      ClusterReport cluster = tracker.cluster();
      return print(cluster, () -> ClusterTables.status(cluster));
    }
  }

  @Command(
      name = "drain",
      description = "Take a host's workers out, once no job needs their tasks or map output.")
  static final class Drain extends ClusterCall {
    private static final long POLL_MILLIS = 200;

    @Parameters(paramLabel = "HOST", description = "A host name, an address or a worker's id.")
    String host = "";

    @Option(names = "--detach", description = "Return at once, not when the workers have left.")
    boolean detach;

    @Override
    int run(Tracker tracker) throws IOException, InterruptedException {
      DrainHostRequest request = DrainHostRequest.newBuilder().setHost(host.strip()).build();
      tracker.onChannel(
          channel ->
              AdminServiceGrpc.newBlockingStub(channel)
                  .withDeadlineAfter(tracker.callTimeout().toMillis(), MILLISECONDS)
                  .drainHost(request));
      System.err.println("Draining " + host + ": it gets no new tasks.");
      ClusterReport cluster = tracker.cluster();
      Draining draining = Draining.of(request.getHost(), cluster);
      while (!detach && !draining.isOver(cluster)) {
        Thread.sleep(POLL_MILLIS);
        cluster = tracker.patiently(tracker::cluster);
      }
      String outcome =
          draining.isOver(cluster)
              ? "Drained " + host + "."
              : "'drover cluster status' shows when it has left.";
      return print(cluster, () -> outcome);
    }
  }
}
