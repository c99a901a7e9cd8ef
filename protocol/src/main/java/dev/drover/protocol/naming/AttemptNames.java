package dev.drover.protocol.naming;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.TaskKind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Attempt ids as text, in Hadoop's form: {@code attempt_202701021200_0001_m_000003_0}. */
public final class AttemptNames {
  /** Indexed by the number of the {@link TaskKind}. Hadoop has all but the last, for job abort. */
  private static final String KIND_LETTERS = "mrsca";

  private static final String JOB_PREFIX = "job_";
  private static final String TASK_PADDING = "000000";
  private static final Pattern ATTEMPT =
      Pattern.compile("attempt_([0-9A-Za-z]+_\\d+)_([" + KIND_LETTERS + "])_(\\d{1,9})_(\\d{1,9})");

  private AttemptNames() {}

  public static String format(AttemptId id) {
    return "attempt_" + taskPart(id) + '_' + id.getAttempt();
  }

  public static String formatTask(AttemptId id) {
    return "task_" + taskPart(id);
  }

  public static AttemptId parse(String text) {
    Matcher parts = ATTEMPT.matcher(text.strip());
    if (!parts.matches()) {
      throw new UserException(
          "'" + text + "' is not an attempt id. One looks like attempt_1_0001_m_000003_0.");
    }
    return AttemptId.newBuilder()
        .setJobId(JOB_PREFIX + parts.group(1))
        .setKindValue(KIND_LETTERS.indexOf(parts.group(2)))
        .setTask(Integer.parseInt(parts.group(3)))
        .setAttempt(Integer.parseInt(parts.group(4)))
        .build();
  }

  private static String taskPart(AttemptId id) {
    String task = Integer.toString(id.getTask());
    return id.getJobId().substring(JOB_PREFIX.length())
        + '_'
        + KIND_LETTERS.charAt(id.getKindValue())
        + '_'
        + TASK_PADDING.substring(Math.min(task.length(), TASK_PADDING.length()))
        + task;
  }
}
