package dev.drover.harness;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What an ended command left. Its text form shows everything, for failure messages. */
public record CommandResult(List<String> command, int exitCode, String out, String err) {
  private static final Pattern JOB_ID = Pattern.compile("job_[0-9A-Za-z]+_\\d+");

  /** Fails the test, showing the output, unless the exit code is 0. */
  public CommandResult requireSuccess() {
    if (exitCode != 0) {
      throw new AssertionError(toString());
    }
    return this;
  }

  /** Standard output, then standard error. */
  public String text() {
    return out + err;
  }

  /** The job ids that the command printed, in order and without repeats. */
  public List<String> jobIds() {
    return JOB_ID.matcher(text()).results().map(MatchResult::group).distinct().toList();
  }

  @Override
  public String toString() {
    return "%s exited with %d%n--- stdout%n%s--- stderr%n%s"
        .formatted(String.join(" ", command), exitCode, out, err);
  }
}
