package dev.drover.product.faults;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.log4j.Logger;

/** What a test can make an attempt of a {@link ScriptedSort} do. It runs in the child. */
enum Step {
  /** Waits, reporting progress, until the test releases it. */
  HOLD,
  /** Takes long enough for a fault to find it running. */
  DAWDLE,
  THROW,
  EXIT,
  HALT,
  FILL_HEAP,
  FILL_NATIVE_MEMORY,
  /** Waits for ever, in silence. */
  HANG,
  /** Starts a subprocess, and another that detaches itself from the JVM. */
  SPAWN,
  SPAWN_MEMORY_HOG,
  /** Writes megabytes to each log, and to the JVM's own descriptor. */
  CHATTER,
  USE_TOO_MANY_COUNTERS;

  static final String STAGE = "scripted.stage";
  static final String EXCUSE = "the disk elves are on strike";

  private static final int MEGABYTE = 1 << 20;
  private static final List<Object> HOARD = new ArrayList<>();

  /**
   * Leaves a note of the JVM and its worker, and then follows the script.
   *
   * @param point a kind, a task and an attempt, as in m3_0; the script may name m3_0, m3 or m
   */
  static void perform(String point, TaskAttemptContext context) throws IOException {
    Configuration conf = context.getConfiguration();
    Path stage = Path.of(conf.get(STAGE));
    ProcessHandle jvm = ProcessHandle.current();
    Path draft = stage.resolve("draft-" + jvm.pid());
    Files.writeString(draft, jvm.pid() + " " + jvm.parent().orElseThrow().pid());
    Files.move(draft, stage.resolve("reached").resolve(point));
    for (String name : List.of(point, point.replaceFirst("_.*", ""), point.substring(0, 1))) {
      for (String step : conf.getTrimmedStrings("scripted." + name)) {
        try {
          valueOf(step).perform(stage, name, context);
        } catch (InterruptedException e) {
          throw new IOException(e);
        }
      }
    }
  }

  private void perform(Path stage, String name, TaskAttemptContext context)
      throws IOException, InterruptedException {
    switch (this) {
      case HOLD -> {
        while (!Files.exists(stage.resolve("released-" + name))) {
          context.progress();
          Thread.sleep(20);
        }
      }
      case DAWDLE -> Thread.sleep(150);
      case THROW -> throw new IOException("a wrapper", new IllegalStateException(EXCUSE));
      case EXIT -> {
        System.err.println(EXCUSE);
        System.exit(7);
      }
      case HALT -> Runtime.getRuntime().halt(9);
      case FILL_HEAP -> {
        while (true) {
          HOARD.add(new byte[MEGABYTE]);
        }
      }
      case FILL_NATIVE_MEMORY -> HOARD.add(ByteBuffer.allocateDirect(450 * MEGABYTE));
      case HANG -> hangInSilence();
      case SPAWN ->
          shell(stage, "(setsid sleep 600 & echo $! >>pids); sleep 600 & echo $! >>pids").waitFor();
      case SPAWN_MEMORY_HOG -> shell(stage, "(head -c 450M /dev/zero; sleep 600) | tail -c 450M");
      case CHATTER -> chatter();
      case USE_TOO_MANY_COUNTERS -> {
        for (int counter = 0; counter < 100_000; counter++) {
          context.getCounter("per customer", "customer " + counter).increment(1);
        }
      }
    }
  }

  private static void hangInSilence() throws InterruptedException {
    Thread.sleep(Long.MAX_VALUE);
  }

  private static Process shell(Path stage, String script) throws IOException {
    return new ProcessBuilder("bash", "-c", script).directory(stage.toFile()).inheritIO().start();
  }

  private static void chatter() throws IOException {
    String line = "x".repeat(1000);
    OutputStream descriptor = new FileOutputStream(FileDescriptor.err);
    for (int count = 0; count < 2000; count++) {
      System.out.println(line);
      Logger.getLogger(Step.class).warn(line);
      descriptor.write(new byte[1000]);
    }
  }
}
