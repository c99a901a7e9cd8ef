package dev.drover.client.command;

import dev.drover.protocol.UserException;
import dev.drover.protocol.launch.ClassArchives;
import dev.drover.protocol.launch.Jvm;
import dev.drover.protocol.settings.Installation;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.util.ToolRunner;

/**
 * The client commands of {@code bin/drover}. Those that hand their arguments to other code are
 * recognised here, which spares every job the start-up of the command-line parser.
 */
public final class DriverMain {
  private static final String STREAMING_JAR = "tools/hadoop-streaming.jar";

  private DriverMain() {}

  /** Returns when a driver's main method does, so that the JVM waits for the driver's threads. */
  public static void main(String[] arguments) {
    try {
      run(List.of(arguments));
    } catch (Throwable e) {
      Optional<String> advice = BadInput.explain(e);
      if (advice.isPresent()) {
        System.err.println("drover: " + advice.get());
      } else {
        e.printStackTrace();
      }
      System.exit(1);
    }
  }

  private static void run(List<String> words) throws Throwable {
    requestMissingArchives();
    String command = words.isEmpty() ? "" : words.get(0);
    List<String> rest = words.subList(Math.min(1, words.size()), words.size());
    if (command.equals("jar") && !asksForHelp(rest)) {
      runDriver(rest);
    } else if (command.equals("job")
        && rest.indexOf("submit") == 0
        && !asksForHelp(rest.subList(1, rest.size()))) {
      runDriver(rest.subList(1, rest.size()));
    } else if (command.equals("streaming")) {
      String jar = Installation.fromEnvironment().lib().resolve(STREAMING_JAR).toString();
      new Driver(false, false).run(jar, asksForHelp(rest) ? List.of("-help") : rest);
    } else if (command.equals("fs")) {
      HadoopSetup.configureLogging();
      List<String> shellWords = asksForHelp(rest) ? List.of("-help") : rest;
      FsShell shell = new FsShell(HadoopSetup.loadSiteFiles());
      System.exit(ToolRunner.run(shell, shellWords.toArray(String[]::new)));
    } else {
      System.exit(DroverCommand.execute(words));
    }
  }

  private static void runDriver(List<String> words) throws Throwable {
    int jar = 0;
    while (jar < words.size() && words.get(jar).startsWith("-")) {
      if (!List.of("--detach", "--json").contains(words.get(jar))) {
        throw new UserException(
            "Unknown option "
                + words.get(jar)
                + ". The job's own options go after its jar and class.");
      }
      jar++;
    }
    if (jar == words.size()) {
      throw new UserException("Name the job's jar: drover jar JAR [CLASS] [ARGUMENTS]");
    }
    List<String> options = words.subList(0, jar);
    new Driver(options.contains("--detach"), options.contains("--json"))
        .run(words.get(jar), words.subList(jar + 1, words.size()));
  }

  private static boolean asksForHelp(List<String> words) {
    return words.indexOf("--help") == 0 || words.indexOf("-h") == 0;
  }

  /** An archive that no longer fits its jars turns all class sharing off. */
  private static void requestMissingArchives() {
    boolean mapped = System.getProperty("java.vm.info", "").contains("sharing");
    if (!mapped || !Boolean.getBoolean("drover.archive.given")) {
      new ClassArchives(Installation.fromEnvironment()).find(Jvm.DRIVER);
    }
  }
}
