package dev.drover.tasktracker.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ProcessCensusTest {
  @TempDir Path root;
  private final List<ProcessHandle> started = new ArrayList<>();

  @AfterEach
  void killWhatIsLeft() {
    started.forEach(ProcessHandle::destroyForcibly);
  }

  @Test
  void findsSubprocessesThatLostTheirParentOrTheirEnvironment() throws IOException {
    ProcessCensus census = new ProcessCensus(List.of(root));
    Path child = root.resolve("1");
    Process shell =
        shell(child, "(setsid sleep 600 & echo $!); env -i sleep 600 & echo $!; read x");
    census.enrol(child, shell.toHandle());
    List<ProcessHandle> subprocesses = List.of(announced(shell), announced(shell));

    census.killSubprocesses(child);
    await().until(() -> subprocesses.stream().noneMatch(ProcessCensusTest::isRunning));
    assertThat(shell.isAlive()).isTrue();
    census.killTree(child);
    await().until(() -> !shell.isAlive());
  }

  @Test
  void aNewRunKillsItsOwnWorkersOrphansAndNobodyElses() throws IOException {
    ProcessHandle own = announced(shell(root.resolve("worker-1/7"), "sleep 600 & echo $!"));
    ProcessHandle other = announced(shell(root.resolve("worker-10/7"), "sleep 600 & echo $!"));
    await().until(() -> own.info().command().orElse("").endsWith("sleep"));

    new ProcessCensus(List.of(root.resolve("worker-1"))).killAll();
    await().until(() -> !isRunning(own));
    assertThat(isRunning(other)).isTrue();
  }

  private Process shell(Path child, String script) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("bash", "-c", script);
    builder.environment().put(ProcessCensus.MARKER, child.toString());
    Process shell = builder.start();
    started.add(shell.toHandle());
    return shell;
  }

  private ProcessHandle announced(Process shell) throws IOException {
    ProcessHandle process =
        ProcessHandle.of(Long.parseLong(shell.inputReader().readLine())).orElseThrow();
    started.add(process);
    return process;
  }

  /** A zombie is alive, but has no command. */
  private static boolean isRunning(ProcessHandle process) {
    return process.info().command().isPresent();
  }
}
