package dev.drover.client.submission;

import dev.drover.bridge.configuration.Configurations;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Property;
import dev.drover.protocol.message.TaskSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/** What a job's maps or reduces ask of a worker, read as Hadoop reads it. */
final class TaskSpecs {
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?:^|,)\\s*([A-Za-z_][A-Za-z0-9_]*)=([^,]*)");
  private static final Pattern PORTABLE_VARIABLE = Pattern.compile("\\{\\{(\\w+)}}");

  private TaskSpecs() {}

  static TaskSpec of(JobConf conf, TaskType type) {
    boolean map = type == TaskType.MAP;
    String side = map ? "map" : "reduce";
    String prefix = "mapreduce." + side;
    Numbers numbers = new Numbers(conf);
    numbers.integer(prefix + ".memory.mb", -1);
    float heapRatio =
        numbers.fraction(
            MRJobConfig.HEAP_MEMORY_MB_RATIO, MRJobConfig.DEFAULT_HEAP_MEMORY_MB_RATIO);
    int memory = conf.getMemoryRequired(type);
    List<String> options = jvmOptions(conf, side);
    // Workers assume the default ratio, as Hadoop does for one that is out of range.
    if (heapRatio != MRJobConfig.DEFAULT_HEAP_MEMORY_MB_RATIO
        && heapRatio > 0
        && heapRatio <= 1
        && options.stream().noneMatch(option -> option.startsWith("-Xmx"))) {
      options.add("-Xmx" + (int) Math.ceil(memory * heapRatio) + "m");
    }
    return TaskSpec.newBuilder()
        .setMemoryMb(memory)
        .setCores(Math.max(1, numbers.integer(prefix + ".cpu.vcores", 1)))
        .addAllJvmOptions(options)
        .addAllEnvironment(environment(conf, prefix + ".env"))
        .setMaxAttempts(Math.max(1, numbers.integer(prefix + ".maxattempts", 4)))
        .setMaxFailurePercent(numbers.integer(prefix + ".failures.maxpercent", 0))
        .setTimeoutMillis(Math.max(0, numbers.wide(MRJobConfig.TASK_TIMEOUT, 600_000)))
        .setSpeculative(
            map ? conf.getMapSpeculativeExecution() : conf.getReduceSpeculativeExecution())
        .build();
  }

  private static List<String> jvmOptions(JobConf conf, String side) {
    String admin = conf.get("mapreduce.admin." + side + ".child.java.opts", "");
    String own =
        conf.get("mapreduce." + side + ".java.opts", conf.get(JobConf.MAPRED_TASK_JAVA_OPTS, ""));
    return words(admin + " " + own);
  }

  /** Splits as the shell does that starts Hadoop's tasks: quotes and backslashes join words. */
  static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    char quote = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean escapes =
          c == '\\'
              && i + 1 < text.length()
              && (quote == 0 || (quote == '"' && "\"\\$`".indexOf(text.charAt(i + 1)) >= 0));
      if (escapes) {
        word.append(text.charAt(++i));
      } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
        quote = quote == 0 ? c : 0;
      } else if (quote != 0 || !Character.isWhitespace(c)) {
        word.append(c);
      } else if (!word.isEmpty()) {
        words.add(word.toString());
        word.setLength(0);
      }
    }
    if (quote != 0) {
      throw new UserException("The tasks' JVM options have an unclosed quote: " + text.strip());
    }
    if (!word.isEmpty()) {
      words.add(word.toString());
    }
    return words;
  }

  /** From lists such as {@code A=1,B=2}, and from one key for each variable. */
  private static List<Property> environment(JobConf conf, String key) {
    Map<String, String> variables = new LinkedHashMap<>();
    String adminKey = MRJobConfig.MAPRED_ADMIN_USER_ENV;
    if (!Configurations.isDefault(conf, adminKey)) {
      assign(variables, conf.get(adminKey, ""));
    }
    assign(variables, conf.get(key, conf.get(JobConf.MAPRED_TASK_ENV, "")));
    variables.putAll(new TreeMap<>(conf.getPropsWithPrefix(key + ".")));
    List<Property> environment = new ArrayList<>();
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      String value = PORTABLE_VARIABLE.matcher(variable.getValue()).replaceAll("\\$$1");
      environment.add(Property.newBuilder().setName(variable.getKey()).setValue(value).build());
    }
    return environment;
  }

  private static void assign(Map<String, String> variables, String assignments) {
    for (Matcher found = ASSIGNMENT.matcher(assignments); found.find(); ) {
      variables.put(found.group(1), found.group(2));
    }
  }
}
