package dev.drover.client.submission;

import dev.drover.client.connection.ClusterException;
import dev.drover.protocol.message.RemoteFile;
import dev.drover.protocol.message.Resource;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.jspecify.annotations.Nullable;

/** Lists the job jar and the distributed cache. Local files travel as blobs. */
final class Resources {
  private static final String WILDCARD = "*";

  private final Configuration conf;
  private final Blobs blobs;
  private final java.nio.file.Path staging;
  private final Map<String, Resource> byLink = new LinkedHashMap<>();

  private Resources(Configuration conf, Blobs blobs, java.nio.file.Path staging) {
    this.conf = conf;
    this.blobs = blobs;
    this.staging = staging;
  }

  static List<Resource> of(Configuration conf, Blobs blobs, java.nio.file.Path staging)
      throws IOException {
    Resources resources = new Resources(conf, blobs, staging);
    String jar = conf.get(MRJobConfig.JAR);
    if (jar != null) {
      Path path = new Path(jar);
      if (path.toUri().getScheme() == null) {
        path = FileSystem.getLocal(conf).makeQualified(path);
      }
      resources.add(Resource.Kind.JOB_JAR, resources.status(path), MRJobConfig.JOB_JAR, true);
    }
    resources.addCache(
        Resource.Kind.FILE,
        JobContextImpl.getCacheFiles(conf),
        JobContextImpl.getFileClassPaths(conf));
    resources.addCache(
        Resource.Kind.ARCHIVE,
        JobContextImpl.getCacheArchives(conf),
        JobContextImpl.getArchiveClassPaths(conf));
    return List.copyOf(resources.byLink.values());
  }

  private void addCache(Resource.Kind kind, URI @Nullable [] uris, Path @Nullable [] classPath)
      throws IOException {
    if (uris == null) {
      return;
    }
    Set<String> classPathEntries = new HashSet<>();
    for (Path entry : Objects.requireNonNullElse(classPath, new Path[0])) {
      classPathEntries.add(qualify(entry).toUri().getPath());
    }
    for (URI uri : uris) {
      Path path = qualify(new Path(uri.getScheme(), uri.getAuthority(), uri.getPath()));
      boolean wildcard = path.getName().equals(WILDCARD);
      if (wildcard && uri.getFragment() != null) {
        throw new ClusterException(
            "The cache entry " + uri + " has both a wildcard and a #link. Remove one of them.");
      }
      FileStatus[] files =
          wildcard
              ? path.getFileSystem(conf).listStatus(path.getParent())
              : new FileStatus[] {status(path)};
      Arrays.sort(files);
      for (FileStatus file : files) {
        String link = uri.getFragment() == null ? file.getPath().getName() : linkName(uri);
        // Hadoop puts every jar in a task's working folder on the class path.
        boolean onClassPath =
            link.toLowerCase(Locale.ROOT).endsWith(".jar")
                || classPathEntries.contains(file.getPath().toUri().getPath());
        add(kind, file, link, onClassPath);
      }
    }
  }

  /** Of two entries with the same link, the first is kept, as in Hadoop. */
  private void add(Resource.Kind kind, FileStatus file, String link, boolean onClassPath)
      throws IOException {
    if (byLink.containsKey(link)) {
      return;
    }
    Path path = file.getPath();
    Resource.Builder resource =
        Resource.newBuilder()
            .setKind(kind)
            .setLinkName(link)
            .setFileName(path.getName())
            .setOnClasspath(onClassPath);
    if (!LocalPaths.isLocal(path)) {
      resource.setRemote(
          RemoteFile.newBuilder()
              .setUri(path.toUri().toString())
              .setSize(file.getLen())
              .setModificationTime(file.getModificationTime()));
    } else if (file.isDirectory()) {
      resource.setKind(Resource.Kind.ARCHIVE).setFileName(path.getName() + ".zip");
      resource.setBlob(blobs.add(zip(LocalPaths.of(path))));
    } else {
      resource.setBlob(blobs.add(LocalPaths.of(path)));
    }
    byLink.put(link, resource.build());
  }

  /** Equal folders give equal bytes, so that a repeat uploads nothing. */
  private java.nio.file.Path zip(java.nio.file.Path folder) throws IOException {
    java.nio.file.Path archive = staging.resolve("folder-" + byLink.size() + ".zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive));
        Stream<java.nio.file.Path> walk = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (java.nio.file.Path file : walk.skip(1).sorted().toList()) {
        boolean isFolder = Files.isDirectory(file);
        ZipEntry entry = new ZipEntry(folder.relativize(file) + (isFolder ? "/" : ""));
        entry.setTime(Files.getLastModifiedTime(file).toMillis());
        zip.putNextEntry(entry);
        if (!isFolder) {
          Files.copy(file, zip);
        }
      }
    }
    return archive;
  }

  private static String linkName(URI uri) throws ClusterException {
    String link = java.nio.file.Path.of(uri.getFragment()).normalize().toString();
    if (link.isEmpty() || link.startsWith("/") || (link + "/").startsWith("../")) {
      throw new ClusterException(
          "The link of the cache entry " + uri + " must be a name inside the task's folder.");
    }
    return link;
  }

  private Path qualify(Path path) throws IOException {
    return path.getFileSystem(conf).makeQualified(path);
  }

  private FileStatus status(Path path) throws IOException {
    try {
      return path.getFileSystem(conf).getFileStatus(path);
    } catch (FileNotFoundException e) {
      throw new ClusterException("The job needs " + path + ", which does not exist.");
    }
  }
}
