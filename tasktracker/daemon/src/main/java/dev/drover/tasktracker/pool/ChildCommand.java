package dev.drover.tasktracker.pool;

import dev.drover.protocol.launch.Jvm;
import dev.drover.protocol.message.Property;
import dev.drover.protocol.settings.Installation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a profile into a command line and an environment, with what Hadoop promises a task. */
public final class ChildCommand {
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{(\\w+)}|([A-Za-z_]\\w*))");
  private static final Path HUGE_PAGES = Path.of("/sys/kernel/mm/transparent_hugepage/enabled");

  private final Installation installation;
  private final List<String> siteOptions;

  public ChildCommand(Installation installation, String siteOptions) {
    this.installation = installation;
    this.siteOptions =
        Pattern.compile("\\s+").splitAsStream(siteOptions).filter(word -> !word.isEmpty()).toList();
  }

  /** Creates the folders that the JVM needs at its start. */
  ProcessBuilder prepare(JvmProfile profile, Path folder, Path socket) throws IOException {
    Path work = Files.createDirectory(Files.createDirectory(folder).resolve("work"));
    Path temporary = Files.createDirectory(work.resolve("tmp"));
    Path logFolder = profile.logFolder();
    if (logFolder != null) {
      Files.createDirectories(logFolder);
    }
    ProcessBuilder builder = new ProcessBuilder().directory(work.toFile());
    fillEnvironment(builder.environment(), profile, folder, work);

    List<String> options = new ArrayList<>();
    // The heap starts at full size: growing costs full collections, and untouched pages cost
    // nothing.
    long heapMb = profile.heapMbAfter(siteOptions);
    options.add("-Xmx" + heapMb + "m");
    options.add("-Xms" + heapMb + "m");
    if (hasHugePages()) {
      options.add("-XX:+UseTransparentHugePages");
    }
    options.addAll(siteOptions);
    profile.options().forEach(option -> options.add(expand(option, builder.environment())));
    options.add("-Djava.io.tmpdir=" + temporary);

    List<String> command = withClasspath(profile, options, work);
    command.add(socket.toString());
    return builder.command(command);
  }

  /**
   * Hadoop names a task's log files in its environment. A child outlives its tasks, so those names
   * lead to its own descriptors, whose output goes to the logs of whichever task is running.
   */
  static void linkLogFiles(Path folder, long pid) throws IOException {
    Files.createSymbolicLink(folder.resolve("stdout"), Path.of("/proc/" + pid + "/fd/1"));
    Files.createSymbolicLink(folder.resolve("stderr"), Path.of("/proc/" + pid + "/fd/2"));
  }

  private List<String> withClasspath(JvmProfile profile, List<String> options, Path work) {
    List<String> entries = new ArrayList<>(profile.classpath());
    if (!entries.isEmpty()) {
      entries.add(0, work.toString());
    }
    if (!profile.classpathFirst()) {
      return Jvm.CHILD.command(installation, options, entries);
    }
    List<String> command = Jvm.CHILD.command(installation, options, List.of());
    // The archive is valid only for a class path that starts with Drover's.
    command.removeIf(word -> word.startsWith("-XX:SharedArchiveFile=") && !options.contains(word));
    int classpath = command.lastIndexOf("-cp") + 1;
    entries.add(command.get(classpath));
    command.set(classpath, String.join(File.pathSeparator, entries));
    return command;
  }

  private static void fillEnvironment(
      Map<String, String> environment, JvmProfile profile, Path folder, Path work) {
    environment.put("PWD", work.toString());
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("HADOOP_ROOT_LOGGER", "INFO,console");
    environment.putIfAbsent("HADOOP_CLIENT_OPTS", "");
    environment.merge(
        "LD_LIBRARY_PATH", work.toString(), (theirs, ours) -> ours + File.pathSeparator + theirs);
    for (Property variable : profile.environment()) {
      environment.put(variable.getName(), expand(variable.getValue(), environment));
    }
    environment.put("STDOUT_LOGFILE_ENV", folder.resolve("stdout").toString());
    environment.put("STDERR_LOGFILE_ENV", folder.resolve("stderr").toString());
    environment.put(ProcessCensus.MARKER, folder.toString());
  }

  /** Replaces $NAME and ${NAME}, as the shell that starts a task in Hadoop does. */
  private static String expand(String text, Map<String, String> environment) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            found -> {
              String name = found.group(1) != null ? found.group(1) : found.group(2);
              return Matcher.quoteReplacement(environment.getOrDefault(name, ""));
            });
  }

  /** The JVM warns if asked for them where the kernel has none. */
  private static boolean hasHugePages() throws IOException {
    return Files.isReadable(HUGE_PAGES) && !Files.readString(HUGE_PAGES).contains("[never]");
  }
}
