package dev.drover.harness;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A program to run, free of the Hadoop and Drover variables of whoever runs the tests. */
public final class Command {
  private final ProcessBuilder builder;

  private Command(List<String> words) {
    builder = new ProcessBuilder(words);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("HADOOP_") || name.startsWith("DROVER_"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
  }

  /** Words may be paths, numbers or anything else with a text form; a list gives its elements. */
  public static Command of(Object... words) {
    return new Command(flatten(Arrays.asList(words)).toList());
  }

  public Command in(Path workingFolder) {
    builder.directory(workingFolder.toFile());
    return this;
  }

  public Command environment(String name, Object value) {
    builder.environment().put(name, value.toString());
    return this;
  }

  public RunningCommand start() {
    return new RunningCommand(builder);
  }

  public CommandResult run() {
    try (RunningCommand running = start()) {
      return running.await();
    }
  }

  private static Stream<String> flatten(List<?> words) {
    return words.stream()
        .flatMap(word -> word instanceof List<?> list ? flatten(list) : Stream.of(word.toString()));
  }
}
