package dev.drover.tasktracker.localization;

import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.Download;
import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.LocalResource;
import dev.drover.protocol.message.Property;
import dev.drover.protocol.message.Resource;
import dev.drover.tasktracker.storage.Disk;
import dev.drover.tasktracker.storage.Folders;
import dev.drover.tasktracker.storage.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Brings a job's configuration, jar and cache files onto this worker. It blocks. */
public final class Localizer {
  /** Reads from the JobTracker. */
  public interface Blobs {
    /** Fails unless what it wrote is the content that the reference names. */
    void fetch(BlobRef blob, Path destination) throws IOException, InterruptedException;
  }

  /** Reads from Hadoop's file systems. */
  public interface RemoteFiles {
    void fetch(Download download) throws IOException, InterruptedException;
  }

  private static final String DEFAULT_UNPACK_PATTERN = "(?:classes/|lib/).*";

  /** As in Hadoop, any cached file can be run as a script, and none can be changed. */
  private static final Set<PosixFilePermission> CACHED_FILE_MODE =
      PosixFilePermissions.fromString("r-x------");

  private final Scratch scratch;
  private final ResourceCache cache;
  private final HadoopPackages hadoopPackages;
  private final Blobs blobs;
  private final RemoteFiles remoteFiles;

  public Localizer(
      Scratch scratch,
      ResourceCache cache,
      HadoopPackages hadoopPackages,
      Blobs blobs,
      RemoteFiles remoteFiles) {
    this.scratch = scratch;
    this.cache = cache;
    this.hadoopPackages = hadoopPackages;
    this.blobs = blobs;
    this.remoteFiles = remoteFiles;
  }

  public LocalizedJob localize(JobDescriptor job) throws IOException, InterruptedException {
    Localization localization = new Localization(job);
    try {
      return localization.run();
    } catch (IOException | InterruptedException | RuntimeException e) {
      localization.release();
      throw e;
    }
  }

  /** A plain IOException is one of this package's own, whose message says it all. */
  public static String reason(Exception e) {
    return e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString();
  }

  private final class Localization {
    private final JobDescriptor job;
    private final Path jobFolder = scratch.newPath(Disk.Area.JOBS);
    private final Path configurationFile = jobFolder.resolve("configuration");
    private final List<ResourceCache.Lease> leases = new ArrayList<>();

    Localization(JobDescriptor job) {
      this.job = job;
    }

    LocalizedJob run() throws IOException, InterruptedException {
      Path shared = Files.createDirectory(Files.createDirectory(jobFolder).resolve("shared"));
      blobs.fetch(job.getSpec().getConfiguration(), configurationFile);
      JobConfiguration configuration =
          JobConfiguration.parseFrom(Files.readAllBytes(configurationFile));
      String unpackPattern =
          value(configuration, "mapreduce.job.jar.unpack.pattern", DEFAULT_UNPACK_PATTERN);
      LocalJob.Builder local =
          LocalJob.newBuilder()
              .setJob(job)
              .setConfigurationFile(configurationFile.toString())
              .setSharedFolder(shared.toString());
      boolean needsHadoopsLoader = job.getSpec().getUserClasspathFirst();
      for (Resource resource : job.getSpec().getResourcesList()) {
        ResourceCache.Content content = acquire(resource, unpackPattern);
        local.addResources(
            LocalResource.newBuilder().setResource(resource).setPath(content.path().toString()));
        needsHadoopsLoader |= content.extendsHadoop();
      }
      boolean ownLoader =
          Boolean.parseBoolean(value(configuration, "mapreduce.job.classloader", "false"));
      local
          .addAllClasspath(JobClasspath.of(local.getResourcesList()))
          .setClasspathInJvm(needsHadoopsLoader && !ownLoader);
      String logLimitKb = value(configuration, "mapreduce.task.userlog.limit.kb", "0");
      long logLimit = logLimitKb.matches("\\d{1,12}") ? Long.parseLong(logLimitKb) << 10 : 0;
      return new LocalizedJob(local.build(), logLimit, this::release);
    }

    void release() {
      leases.forEach(ResourceCache.Lease::release);
      scratch.deleteLater(jobFolder);
    }

    private ResourceCache.Content acquire(Resource resource, String unpackPattern)
        throws IOException, InterruptedException {
      // Only the file system knows who may read a remote file, so each identity fetches its own.
      List<?> key =
          List.of(
              resource.toBuilder()
                  .clearLinkName()
                  .setOnClasspath(JobClasspath.includes(resource))
                  .build(),
              resource.getKind() == Resource.Kind.JOB_JAR ? unpackPattern : "",
              resource.hasRemote() ? List.of(job.getOwner(), job.getSpec().getHadoopUser()) : "");
      try {
        ResourceCache.Lease lease =
            cache.acquire(key, folder -> load(resource, unpackPattern, folder));
        leases.add(lease);
        return lease.content();
      } catch (IOException | IllegalArgumentException e) {
        String name = resource.hasRemote() ? resource.getRemote().getUri() : resource.getFileName();
        throw new IOException(name + ": " + reason(e), e);
      }
    }

    private ResourceCache.Content load(Resource resource, String unpackPattern, Path folder)
        throws IOException, InterruptedException {
      String name = resource.getFileName();
      Path path = Folders.inside(folder, name.isEmpty() ? resource.getLinkName() : name);
      if (resource.getKind() == Resource.Kind.JOB_JAR) {
        Path jar = Files.createDirectory(path).resolve(JobClasspath.JOB_JAR);
        fetch(resource, jar);
        new Unpacker(path, cache.capacity())
            .unzip(
                jar,
                Pattern.compile(unpackPattern)
                    .asMatchPredicate()
                    .and(entry -> !entry.equals(JobClasspath.JOB_JAR)));
      } else if (resource.getKind() == Resource.Kind.ARCHIVE && Unpacker.canUnpack(name)) {
        Path archive = folder.resolve("packed");
        fetch(resource, archive);
        new Unpacker(path, cache.capacity()).unpack(archive, name);
        Files.delete(archive);
      } else {
        fetch(resource, path);
      }
      for (Path file : Folders.regularFiles(folder)) {
        Files.setPosixFilePermissions(file, CACHED_FILE_MODE);
      }
      return new ResourceCache.Content(
          path,
          JobClasspath.includes(resource)
              && hadoopPackages.areExtendedBy(JobClasspath.entries(resource, path)));
    }

    private void fetch(Resource resource, Path destination)
        throws IOException, InterruptedException {
      if (resource.hasBlob()) {
        blobs.fetch(resource.getBlob(), destination);
      } else {
        remoteFiles.fetch(
            Download.newBuilder()
                .setJob(job)
                .setConfigurationFile(configurationFile.toString())
                .setSource(resource.getRemote())
                .setDestination(destination.toString())
                .build());
      }
    }
  }

  private static String value(JobConfiguration configuration, String key, String otherwise) {
    for (Property property : configuration.getPropertiesList()) {
      if (property.getName().equals(key)) {
        return property.getValue().strip();
      }
    }
    return otherwise;
  }
}
