package dev.drover.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Finds and signals the processes that tests started. Needs Linux's {@code /proc}. */
public final class Processes {
  private Processes() {}

  /** As {@code kill -9}; returns once the process is gone. */
  public static void kill(ProcessHandle process) {
    process.destroyForcibly();
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(10))
        .until(() -> !isRunning(process));
  }

  /** Sends a signal by name, such as {@code STOP} or {@code CONT}. */
  public static void signal(ProcessHandle process, String name) {
    Command.of("bash", "-c", "kill -s \"$0\" \"$1\"", name, process.pid()).run().requireSuccess();
  }

  /** Unlike {@link ProcessHandle#isAlive}, false for a zombie that nobody has reaped yet. */
  public static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && !commandLine(process).isEmpty();
  }

  /** Whole, where {@link ProcessHandle.Info} cuts it short; empty once the process has ended. */
  public static String commandLine(ProcessHandle process) {
    return read(process, "cmdline").replace('\0', ' ');
  }

  /** The processes started with this data folder, and the child JVMs that work inside it. */
  static List<ProcessHandle> startedWith(Path dataDir) {
    return ProcessHandle.allProcesses()
        .filter(
            process ->
                read(process, "environ").contains("DROVER_DATA_DIR=" + dataDir + '\0')
                    || (isChild(process) && commandLine(process).contains(dataDir + "/")))
        .toList();
  }

  static boolean isChild(ProcessHandle process) {
    return commandLine(process).contains("dev.drover.child.ChildMain");
  }

  private static String read(ProcessHandle process, String file) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(process.pid()), file), ISO_8859_1);
    } catch (IOException endedOrAnotherUsers) {
      return "";
    }
  }
}
