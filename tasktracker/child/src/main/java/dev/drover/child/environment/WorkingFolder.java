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
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JVM's working folder, which holds a job's links, its {@code job.xml} and {@code tmp}. */
final class WorkingFolder {
  private static final String TEMPORARY = "tmp";

  /** Earlier than any write that a task could make, so a change to the file always shows. */
  private static final FileTime UNTOUCHED = FileTime.fromMillis(1_000_000_000_000L);

  private final Path root = Path.of("").toAbsolutePath();
  private @Nullable String jobOfXml;

  Path root() {
    return root;
  }

  /** Fills an empty folder. */
  void lay(PreparedJob job) throws IOException {
    for (Map.Entry<String, Path> link : job.links().entrySet()) {
      Path name = root.resolve(link.getKey());
      if (!root.equals(name.getParent())) {
        Files.createDirectories(name.getParent());
      }
      Files.createSymbolicLink(name, link.getValue());
    }
    if (!job.links().containsKey(TEMPORARY)) {
      new File(root.toFile(), TEMPORARY).mkdir();
    }
    if (jobOfXml == null && !job.links().containsKey(JobXml.FILE_NAME)) {
      Path xml = Files.write(root.resolve(JobXml.FILE_NAME), job.toXml());
      Files.setLastModifiedTime(xml, UNTOUCHED);
      jobOfXml = job.id();
    }
  }

  /** Removes everything but an unchanged {@code job.xml}, which the job's next task can use. */
  void empty() throws IOException {
    boolean xmlKept = false;
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(root)) {
      for (Path entry : entries) {
        if (jobOfXml != null
            && entry.endsWith(JobXml.FILE_NAME)
            && Files.getLastModifiedTime(entry, NOFOLLOW_LINKS).equals(UNTOUCHED)) {
          xmlKept = true;
        } else {
          delete(entry);
        }
      }
    }
    jobOfXml = xmlKept ? jobOfXml : null;
  }

  /** Removes {@code job.xml}, which may hold secrets. */
  void forgetJob() throws IOException {
    jobOfXml = null;
    Files.deleteIfExists(root.resolve(JobXml.FILE_NAME));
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
