package dev.drover.child.environment;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.drover.bridge.configuration.JobXml;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The JVM's working folder, which holds a job's links, its {@code job.xml} and {@code tmp}. */
final class WorkingFolder {
  private static final String TEMPORARY = "tmp";

  /** Earlier than any write that a task could make, so a change to the file always shows. */
  private static final FileTime UNTOUCHED = FileTime.fromMillis(1_000_000_000_000L);

  private final Path root = Path.of("").toAbsolutePath();

  /** The links that are in place, by name, each with its target. */
  private final Map<String, Path> links = new HashMap<>();

  private boolean hasXml;

  Path root() {
    return root;
  }

  /** Adds what is missing. The folder holds nothing of any other job. */
  void lay(PreparedJob job) throws IOException {
    for (Map.Entry<String, Path> link : job.links().entrySet()) {
      if (!links.containsKey(link.getKey())) {
        Path name = root.resolve(link.getKey());
        if (!root.equals(name.getParent())) {
          Files.createDirectories(name.getParent());
        }
        Files.createSymbolicLink(name, link.getValue());
        links.put(link.getKey(), link.getValue());
      }
    }
    if (!links.containsKey(TEMPORARY)) {
      new File(root.toFile(), TEMPORARY).mkdir();
    }
    if (!hasXml && !links.containsKey(JobXml.FILE_NAME)) {
      Files.setLastModifiedTime(
          Files.write(root.resolve(JobXml.FILE_NAME), job.toXml()), UNTOUCHED);
      hasXml = true;
    }
  }

  /** Removes everything but what is still as it was laid, which the job's next task can use. */
  void tidy() throws IOException {
    Set<String> kept = new HashSet<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(root)) {
      for (Path entry : entries) {
        String name = entry.getFileName().toString();
        if (isAsLaid(name, entry)) {
          kept.add(name);
        } else {
          delete(entry);
        }
      }
    }
    links.keySet().retainAll(kept);
    hasXml &= kept.contains(JobXml.FILE_NAME);
  }

  /** Removes the links too, and {@code job.xml}, which may hold secrets. */
  void forgetJob() throws IOException {
    for (String name : links.keySet()) {
      Files.deleteIfExists(root.resolve(name));
    }
    Files.deleteIfExists(root.resolve(JobXml.FILE_NAME));
    links.clear();
    hasXml = false;
  }

  private boolean isAsLaid(String name, Path entry) throws IOException {
    BasicFileAttributes found =
        Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
    if (found.isSymbolicLink()) {
      return Files.readSymbolicLink(entry).equals(links.get(name));
    }
    return hasXml && name.equals(JobXml.FILE_NAME) && found.lastModifiedTime().equals(UNTOUCHED);
  }

  private static void delete(Path entry) throws IOException {
    if (Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS).isDirectory()) {
      try (DirectoryStream<Path> members = Files.newDirectoryStream(entry)) {
        for (Path member : members) {
          delete(member);
        }
      }
    }
    Files.delete(entry);
  }
}
