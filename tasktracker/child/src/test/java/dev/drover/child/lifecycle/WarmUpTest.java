package dev.drover.child.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.child.environment.Workplace;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs in a JVM of its own, since a workplace takes over the working folder and the streams. */
class WarmUpTest {
  @TempDir Path folder;

  @Test
  void itsAttemptsSucceedAndLeaveNothing() throws Exception {
    assertThat(warmUpUntilAsked(Integer.MAX_VALUE)).matches("loaded: true, asked: \\d{3}");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void anOrderStopsItAtOnceAndItLeavesNothing() throws Exception {
    assertThat(warmUpUntilAsked(3)).isEqualTo("loaded: false, asked: 4");
    assertThat(folder).isEmptyDirectory();
  }

  private String warmUpUntilAsked(int times) throws Exception {
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Path.of("../../bin/jvm/hadoop.args").toAbsolutePath(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                IdleChild.class.getName(),
                Integer.toString(times))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    assertThat(jvm.waitFor()).as(output).isZero();
    assertThat(output).doesNotContain("Cannot warm up");
    return output.lines().reduce("", (earlier, later) -> later);
  }

  static final class IdleChild {
    private IdleChild() {}

    public static void main(String[] arguments) throws InterruptedException {
      PrintStream out = System.out;
      int times = Integer.parseInt(arguments[0]);
      AtomicInteger asked = new AtomicInteger();
      WarmUp warmUp = new WarmUp(new Workplace());
      boolean loaded = warmUp.load(() -> asked.incrementAndGet() < times);
      if (loaded) {
        warmUp.practise(() -> asked.incrementAndGet() < times);
      }
      out.println("loaded: " + loaded + ", asked: " + asked);
      Runtime.getRuntime().halt(0);
    }
  }
}
