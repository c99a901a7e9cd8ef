package dev.drover.tasktracker.pool;

import dev.drover.protocol.message.LocalResource;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of a job's JVM options that stand for something of one attempt's. */
final class JobJvmOptions {
  private static final String TASK_PLACEHOLDER = "@taskid@";
  private static final String LOG_PLACEHOLDER = "<LOG_DIR>";

  /**
   * Options that make the JVM open a file as it starts, before the working folder has its links.
   */
  private static final Pattern READS_A_FILE =
      Pattern.compile("(?:-javaagent:|-agentpath:|-Xbootclasspath/a:|-XX:Flags=|@).*");

  private static final String BEFORE_LINK = "(?<=[:=@])(?:\\./|\\$PWD/|\\$\\{PWD}/)?";
  private static final String AFTER_LINK = "(?=$|[/:=,])";

  private JobJvmOptions() {}

  static List<String> forAttempt(
      List<String> options, String attemptName, Path logFolder, List<LocalResource> resources) {
    return options.stream()
        .map(option -> option.replace(TASK_PLACEHOLDER, attemptName))
        .map(option -> option.replace(LOG_PLACEHOLDER, logFolder.toString()))
        .map(option -> READS_A_FILE.matcher(option).matches() ? follow(option, resources) : option)
        .toList();
  }

  /** Those that work without an attempt and without the job's files. */
  static List<String> impersonal(List<String> options) {
    return options.stream()
        .filter(option -> !option.contains(TASK_PLACEHOLDER) && !option.contains(LOG_PLACEHOLDER))
        .filter(READS_A_FILE.asMatchPredicate().negate())
        .toList();
  }

  private static String follow(String option, List<LocalResource> resources) {
    String followed = option;
    for (LocalResource local : resources) {
      String link = BEFORE_LINK + Pattern.quote(local.getResource().getLinkName()) + AFTER_LINK;
      followed = followed.replaceAll(link, Matcher.quoteReplacement(local.getPath()));
    }
    return followed;
  }
}
