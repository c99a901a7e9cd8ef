package dev.drover.patches.support;

import java.io.File;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The links in a task's working folder. When a job's default file system is local, its relative
 * names belong to the submitter's folder, and yet jobs open cache files by their links' names.
 */
public record CacheLinks(String taskFolder, Set<String> names) {
  private static final String CHECKSUM_SUFFIX = ".crc";

  private static volatile @Nullable CacheLinks current;

  /** Sets the links of the task that this JVM runs; null when there are none to find. */
  public static void use(@Nullable CacheLinks links) {
    current = links;
  }

  /**
   * Redirects a relative name that starts with a link. One that the caller has already joined to
   * the working directory is redirected only if nothing of that name is there.
   */
  public static Path resolve(Path path, @Nullable Path workingDirectory) {
    CacheLinks links = current;
    // A file system qualifies its first working directory while it has none.
    if (links == null || workingDirectory == null) {
      return path;
    }
    String name = path.toUri().getPath();
    String joinedTo = "";
    if (path.isAbsolute()) {
      joinedTo = workingDirectory.toUri().getPath();
      joinedTo += joinedTo.endsWith("/") ? "" : "/";
      if (!name.startsWith(joinedTo)) {
        return path;
      }
      name = name.substring(joinedTo.length());
    }
    String link = linkOf(name);
    boolean redirect =
        links.names.contains(link) && (joinedTo.isEmpty() || !new File(joinedTo + link).exists());
    return redirect ? new Path(null, null, links.taskFolder + '/' + name) : path;
  }

  /** A link's checksum file goes with it, or that of the submitter's own file would be used. */
  private static String linkOf(String name) {
    int slash = name.indexOf('/');
    if (slash >= 0) {
      return name.substring(0, slash);
    }
    int end = name.length() - CHECKSUM_SUFFIX.length();
    return end > 0 && name.startsWith(".") && name.endsWith(CHECKSUM_SUFFIX)
        ? name.substring(1, end)
        : name;
  }
}
