package dev.drover.client.report;

import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.naming.Units;
import java.util.Locale;

/** Words for the state of a job. */
public final class JobText {
  private JobText() {}

  public static boolean hasEnded(JobSummary job) {
    return job.getState() != JobState.JOB_WAITING && job.getState() != JobState.JOB_RUNNING;
  }

  /** The name of a protocol's constant for people: JOB_RUNNING is "running". */
  public static String word(Enum<?> constant) {
    String name = constant.name();
    for (String prefix : new String[] {"JOB_", "ATTEMPT_", "PRIORITY_"}) {
      name = name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    }
    return name.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static String duration(JobSummary job) {
    long end = hasEnded(job) ? job.getFinishTime() : System.currentTimeMillis();
    return Units.duration(Math.max(0, end - job.getSubmitTime()));
  }

  /** Keeps text that users chose, such as a job's name, from controlling the terminal. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder(text);
    for (int i = 0; i < safe.length(); i++) {
      char c = safe.charAt(i);
      if (Character.isISOControl(c) && c != '\n' && c != '\t') {
        safe.setCharAt(i, ' ');
      }
    }
    return safe.toString();
  }

  public static String oneLine(String text) {
    return printable(text).replace('\n', ' ').replace('\t', ' ');
  }
}
