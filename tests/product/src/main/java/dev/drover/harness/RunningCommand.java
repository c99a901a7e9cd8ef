package dev.drover.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileUtil;

/** A started command. Closing it kills it, with its descendants, if it still runs. */
public final class RunningCommand implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(4);

  private final List<String> words;
  // Files rather than pipes: a daemon that inherits a pipe would hold it open.
  private final Path out;
  private final Path err;
  private final Process process;

  RunningCommand(ProcessBuilder builder) {
    words = List.copyOf(builder.command());
    try {
      out = Files.createTempFile("drover-test", ".out");
      err = Files.createTempFile("drover-test", ".err");
      process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Process process() {
    return process;
  }

  /** What it has printed so far: standard output, then standard error. */
  public String text() {
    return read(out) + read(err);
  }

  public CommandResult await() {
    return await(PATIENCE);
  }

  /** Closes the command's input and waits for its end. */
  public CommandResult await(Duration patience) {
    try {
      process.getOutputStream().close();
      if (!process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new AssertionError(words + " still runs after " + patience + ":\n" + text());
      }
    } catch (IOException | InterruptedException e) {
      throw new AssertionError("Could not wait for " + words, e);
    }
    return new CommandResult(words, process.exitValue(), read(out), read(err));
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
    FileUtil.fullyDelete(out.toFile());
    FileUtil.fullyDelete(err.toFile());
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
