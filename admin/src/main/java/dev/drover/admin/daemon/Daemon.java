package dev.drover.admin.daemon;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.drover.admin.site.Failures;
import dev.drover.admin.site.Site;
import dev.drover.protocol.UserException;
import dev.drover.protocol.security.PrivateFiles;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One daemon of this machine, as the commands see it. Once it serves, it announces itself in a file
 * with its process id and one line: a {@link RunningTracker}, or a worker's id.
 */
public final class Daemon {
  public static final String JOBTRACKER = "jobtracker";

  /** Replaying a long journal on a busy machine takes a while. A failure is seen at once. */
  static final Duration START_LIMIT = Duration.ofMinutes(3);

  private final Site site;
  private final String name;
  private final PidFile pidFile;

  public Daemon(Site site, String name) {
    this.site = site;
    this.name = name;
    pidFile = new PidFile(site, name);
  }

  public static Daemon worker(Site site, int number) {
    return new Daemon(site, "tasktracker-" + number);
  }

  /** Those that were started with this data folder, whether or not they still run. */
  public static List<Daemon> all(Site site) {
    return PidFile.daemons(site).stream().map(name -> new Daemon(site, name)).toList();
  }

  public String name() {
    return name;
  }

  public Optional<ProcessHandle> process() {
    return pidFile.holder();
  }

  /** Starts {@code bin/drover} in a session of its own, so that it outlives the terminal. */
  public Start startUnlessRunning(List<String> arguments) {
    Optional<ProcessHandle> running = process();
    if (running.isPresent()) {
      return new Start(running.get(), false);
    }
    List<String> command = new ArrayList<>(List.of("setsid", site.launcher().toString()));
    command.addAll(arguments);
    PrivateFiles.createFolder(site.installation().logs());
    try {
      Files.deleteIfExists(announcementFile());
      if (Files.exists(outputFile()) && Files.size(outputFile()) > 0) {
        Files.move(outputFile(), outputFile().resolveSibling(name + ".out.1"), REPLACE_EXISTING);
      }
      Process process =
          new ProcessBuilder(command)
              .redirectInput(new File("/dev/null"))
              .redirectErrorStream(true)
              .redirectOutput(outputFile().toFile())
              .start();
      return new Start(process.toHandle(), true);
    } catch (IOException e) {
      throw new UserException("Cannot start " + name + ": " + e.getMessage(), e);
    }
  }

  /** What the daemon announced, if it runs and has come that far. */
  public Optional<String> announcement() {
    return process().flatMap(this::announcementOf);
  }

  /** Removes the files that say it runs. */
  public void forget() throws IOException {
    pidFile.delete();
    Files.deleteIfExists(announcementFile());
  }

  /** Makes this process the daemon, for as long as the result stays open. */
  Closeable become() {
    Closeable claim = pidFile.claim();
    Logging.forDaemon(site.installation(), name);
    return claim;
  }

  void announce(String line) {
    PrivateFiles.write(announcementFile(), ProcessHandle.current().pid() + " " + line + "\n");
  }

  private Optional<String> announcementOf(ProcessHandle process) {
    String text = Files.exists(announcementFile()) ? PrivateFiles.read(announcementFile()) : "";
    String prefix = process.pid() + " ";
    return text.startsWith(prefix)
        ? Optional.of(text.substring(prefix.length()).strip())
        : Optional.empty();
  }

  private Path announcementFile() {
    return site.runFolder().resolve(name + ".ready");
  }

  private Path outputFile() {
    return site.installation().logs().resolve(name + ".out");
  }

  /** A process of this daemon that was just started, or was found running. */
  public final class Start {
    private final ProcessHandle process;
    private final boolean fresh;

    private Start(ProcessHandle process, boolean fresh) {
      this.process = process;
      this.fresh = fresh;
    }

    public ProcessHandle process() {
      return process;
    }

    public String name() {
      return name;
    }

    public boolean isFresh() {
      return fresh;
    }

    /** Returns its announcement, or throws a {@link UserException} with its reason for failing. */
    public String awaitReady() {
      Waiting.until(START_LIMIT, () -> announcementOf(process).isPresent() || !process.isAlive());
      requireAlive();
      return announcementOf(process)
          .orElseThrow(
              () ->
                  new UserException(
                      "%s is not ready after %d minutes. See %s."
                          .formatted(name, START_LIMIT.toMinutes(), log())));
    }

    public void requireAlive() {
      if (!process.isAlive()) {
        throw new UserException(lastWords());
      }
    }

    public Path log() {
      return Logging.fileOf(site.installation(), name);
    }

    private String lastWords() {
      String output = Files.exists(outputFile()) ? PrivateFiles.read(outputFile()) : "";
      return Failures.reasonIn(output, name + " ended. See " + log() + ".");
    }
  }
}
