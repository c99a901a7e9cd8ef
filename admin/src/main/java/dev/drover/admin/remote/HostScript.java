package dev.drover.admin.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.admin.site.Failures;
import dev.drover.protocol.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Calls the functions of {@code host.sh} in a bash that reads its commands from standard input. */
final class HostScript {
  private static final String ANSWER = "drover-answer ";
  private static final int LIMIT_MINUTES = 15;

  /** Writes what the functions read from their standard input. */
  interface Input {
    Input NONE = out -> {};

    void writeTo(OutputStream out) throws IOException;
  }

  /**
   * @param output all that was printed, on either stream
   */
  record Result(int exitCode, String output) {
    /** The named values that the functions gave, or a {@link UserException} if they failed. */
    Map<String, String> answers() {
      Map<String, String> answers = new HashMap<>();
      StringBuilder rest = new StringBuilder();
      for (String line : output.lines().toList()) {
        if (line.startsWith(ANSWER)) {
          String[] words = line.split(" ", 3);
          answers.put(words[1], words[2]);
        } else {
          rest.append(line).append('\n');
        }
      }
      if (exitCode != 0) {
        throw new UserException(
            Failures.reasonIn(rest.toString(), "bash ended with exit code " + exitCode + ":"));
      }
      return answers;
    }
  }

  private HostScript() {}

  /**
   * @param shell a command that ends in {@code bash -s}
   * @param calls each a function's name and its arguments, which are passed as they are
   */
  static Result run(List<String> shell, List<List<String>> calls, Input input) {
    Process process;
    try {
      process = new ProcessBuilder(shell).redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new UserException("Cannot run " + shell.get(0) + ". Install it on this machine.", e);
    }
    Thread feeder = new Thread(() -> feed(process, calls, input), "feed-" + shell.get(0));
    feeder.setDaemon(true);
    feeder.start();
    CompletableFuture.delayedExecutor(LIMIT_MINUTES, TimeUnit.MINUTES).execute(process::destroy);
    try (InputStream printed = process.getInputStream()) {
      String output = new String(printed.readAllBytes(), UTF_8);
      return new Result(process.onExit().join().exitValue(), output);
    } catch (IOException e) {
      throw new UserException("No answer within " + LIMIT_MINUTES + " minutes.", e);
    }
  }

  static String answer(Map<String, String> answers, String name) {
    String value = answers.get(name);
    if (value == null) {
      throw new UserException(
          "bash ended early. Check that the login scripts and drover-env.sh neither read standard"
              + " input nor exit.");
    }
    return value;
  }

  static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  private static void feed(Process process, List<List<String>> calls, Input input) {
    String line =
        calls.stream()
            .map(call -> call.stream().map(HostScript::quote).collect(Collectors.joining(" ")))
            .collect(Collectors.joining("; ", "", "; exit\n"));
    try (OutputStream out = process.getOutputStream();
        InputStream script =
            Objects.requireNonNull(HostScript.class.getResourceAsStream("host.sh"))) {
      script.transferTo(out);
      out.write(line.getBytes(UTF_8));
      input.writeTo(out);
    } catch (IOException e) {
      // The shell has stopped reading, or gets a broken archive. Either way its output says why.
    }
  }
}
