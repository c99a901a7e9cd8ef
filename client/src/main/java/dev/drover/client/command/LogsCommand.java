package dev.drover.client.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.client.connection.ClusterException;
import dev.drover.client.connection.Pages;
import dev.drover.client.connection.Tracker;
import dev.drover.client.report.FailureText;
import dev.drover.client.report.JobMonitor;
import dev.drover.client.report.JobText;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.ListAttemptsRequest;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.LogRequest;
import dev.drover.protocol.message.LogStream;
import dev.drover.protocol.naming.AttemptNames;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover job logs}. */
@Command(name = "logs", description = "Print the log, stdout and stderr of a job's attempts.")
final class LogsCommand extends JobCall {
  private static final List<LogStream> STREAMS =
      List.of(LogStream.SYSLOG, LogStream.STDOUT, LogStream.STDERR);
  private static final int CHUNK_BYTES = 256 << 10;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ATTEMPT",
      description = "Only this attempt.")
  String attemptName = "";

  @Option(
      names = "--failed",
      description = "Only the attempts that failed, with their stack traces.")
  boolean failed;

  @Option(
      names = {"-f", "--follow"},
      description = "Go on printing until the job or the attempt ends.")
  boolean follow;

  private final Map<String, Long> offsets = new HashMap<>();
  private final Set<String> finished = new HashSet<>();
  private String heading = "";
  private boolean midLine;

  @Override
  int run(Tracker tracker) throws IOException {
    boolean over = JobText.hasEnded(tracker.job(jobId(), 0, false).getSummary());
    while (!printNews(tracker) && follow && !over) {
      over =
          JobText.hasEnded(
              tracker
                  .patiently(() -> tracker.job(jobId(), JobMonitor.REFRESH_MILLIS, false))
                  .getSummary());
    }
    if (heading.isEmpty()) {
      System.err.println(failed ? "No attempt of this job has failed." : "The logs are empty.");
    }
    return 0;
  }

  /** Returns whether the one attempt that was asked for has ended. */
  private boolean printNews(Tracker tracker) throws IOException {
    for (AttemptDetail attempt : tracker.patiently(() -> attempts(tracker))) {
      String name = AttemptNames.format(attempt.getStatus().getId());
      if (finished.contains(name)) {
        continue;
      }
      if (attempt.getStatus().hasFailure()) {
        String text = FailureText.inFull(attempt.getStatus().getFailure()) + "\n";
        print(attempt, JobText.word(attempt.getStatus().getState()), text.getBytes(UTF_8));
      }
      printStreams(tracker, attempt, name);
      if (attempt.getFinishTime() != 0) {
        finished.add(name);
      }
    }
    System.out.flush();
    return !attemptName.isEmpty() && !finished.isEmpty();
  }

  private List<AttemptDetail> attempts(Tracker tracker) throws IOException {
    ListAttemptsRequest.Builder filter = ListAttemptsRequest.newBuilder().setJobId(jobId());
    if (attemptName.isEmpty()) {
      return Pages.attempts(
          tracker, failed ? filter.setState(AttemptState.ATTEMPT_FAILED) : filter);
    }
    AttemptId id = AttemptNames.parse(attemptName);
    for (AttemptDetail attempt :
        Pages.attempts(tracker, filter.setKind(id.getKind()).setTask(id.getTask()))) {
      if (attempt.getStatus().getId().equals(id)) {
        return List.of(attempt);
      }
    }
    throw new UserException(
        "%s has no attempt %s. See 'drover job attempts %1$s'.".formatted(jobId(), attemptName));
  }

  /** One worker that is gone must not hide the logs of the others. */
  private void printStreams(Tracker tracker, AttemptDetail attempt, String name)
      throws IOException {
    try {
      for (LogStream stream : STREAMS) {
        printStream(tracker, attempt, stream, name + stream);
      }
    } catch (ClusterException e) {
      if (attempt.getFinishTime() != 0 || !follow) {
        System.err.println("The log of " + name + " is not available. " + e.getMessage());
      }
    }
  }

  private void printStream(Tracker tracker, AttemptDetail attempt, LogStream stream, String key)
      throws IOException {
    LogChunk chunk;
    long end;
    do {
      LogRequest request =
          LogRequest.newBuilder()
              .setAttempt(attempt.getStatus().getId())
              .setStream(stream)
              .setOffset(offsets.getOrDefault(key, 0L))
              .setMaxBytes(CHUNK_BYTES)
              .build();
      chunk = tracker.call(stub -> stub.readLog(request));
      end = chunk.getOffset() + chunk.getData().size();
      if (!chunk.getData().isEmpty()) {
        print(attempt, JobText.word(stream), chunk.getData().toByteArray());
        offsets.put(key, end);
      }
    } while (!chunk.getData().isEmpty() && end < chunk.getTotalSize());
  }

  private void print(AttemptDetail attempt, String part, byte[] text) throws IOException {
    String name = AttemptNames.format(attempt.getStatus().getId());
    String title = "==> " + name + " on " + attempt.getHost() + ": " + part + " <==";
    if (json) {
      String content = new String(text, UTF_8);
      System.out.println(
          Json.line(
              Map.of("attempt", name, "host", attempt.getHost(), "stream", part, "text", content)));
    } else {
      if (!title.equals(heading)) {
        System.out.println((midLine ? "\n" : "") + title);
      }
      System.out.writeBytes(text);
      midLine = text[text.length - 1] != '\n';
    }
    heading = title;
  }
}
