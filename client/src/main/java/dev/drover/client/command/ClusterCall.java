package dev.drover.client.command;

import com.google.protobuf.MessageOrBuilder;
import dev.drover.client.connection.Site;
import dev.drover.client.connection.Tracker;
import dev.drover.client.report.JobText;
import dev.drover.protocol.UserException;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** A command that asks the JobTracker something, and prints the answer for people or as JSON. */
abstract class ClusterCall implements Callable<Integer> {
  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  /** Returns the exit code. */
  abstract int run(Tracker tracker) throws IOException, InterruptedException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    HadoopSetup.configureLogging();
    return run(new Tracker(Site.fromEnvironment()));
  }

  /** Returns the exit code of success. */
  final int print(MessageOrBuilder answer, Supplier<Object> text) throws IOException {
    System.out.println(json ? Json.of(answer) : JobText.printable(text.get().toString()));
    return 0;
  }

  static String jobId(String text) {
    String id = text.strip();
    if (!id.matches("job_[0-9A-Za-z]+_\\d+")) {
      throw new UserException("'" + text + "' is not a job id. See 'drover job list --all'.");
    }
    return id;
  }
}
