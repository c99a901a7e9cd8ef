package dev.drover.jobtracker.store;

import com.google.protobuf.ByteString;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.security.PrivateFiles;
import dev.drover.protocol.security.Secrets;
import dev.drover.protocol.settings.JobTrackerSettings;
import dev.drover.protocol.settings.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Jobs' jars, configurations, splits and cache files, each stored once under its SHA-256. */
public final class BlobStore {
  private static final Pattern SHA_256 = Pattern.compile("[0-9a-f]{64}");

  private final Path folder;
  private final int maxMegabytes;
  private final AtomicLong uploads = new AtomicLong();

  public BlobStore(Path folder, Settings settings) {
    this.folder = PrivateFiles.createFolder(folder);
    this.maxMegabytes = settings.get(JobTrackerSettings.MAX_FILE_MB);
  }

  /** A blob on its way in. It is durable once finished; closed before that, it leaves nothing. */
  public final class Upload implements AutoCloseable {
    private final Path draft = folder.resolve("upload-" + uploads.incrementAndGet());
    private final MessageDigest digest = Secrets.sha256();
    private final FileChannel file;
    private long size;

    private Upload() throws IOException {
      file =
          FileChannel.open(
              draft,
              StandardOpenOption.CREATE,
              StandardOpenOption.TRUNCATE_EXISTING,
              StandardOpenOption.WRITE);
    }

    public void write(ByteString data) throws IOException {
      size += data.size();
      checkSize(size);
      digest.update(data.asReadOnlyByteBuffer());
      for (ByteBuffer buffer = data.asReadOnlyByteBuffer(); buffer.hasRemaining(); ) {
        file.write(buffer);
      }
    }

    public BlobRef finish() throws IOException {
      BlobRef blob =
          BlobRef.newBuilder()
              .setSha256(HexFormat.of().formatHex(digest.digest()))
              .setSize(size)
              .build();
      if (!claim(blob)) {
        file.force(true);
        Files.move(draft, path(blob.getSha256()), StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel names = FileChannel.open(folder)) {
          names.force(true);
        }
      }
      return blob;
    }

    @Override
    public void close() throws IOException {
      file.close();
      Files.deleteIfExists(draft);
    }
  }

  public Upload upload() throws IOException {
    return new Upload();
  }

  public BlobRef put(ByteString data) throws IOException {
    try (Upload upload = upload()) {
      upload.write(data);
      return upload.finish();
    }
  }

  public void checkSize(long bytes) {
    if (bytes > (long) maxMegabytes << 20) {
      throw new UserException(
          "One of the job's files is larger than %d MB. Put it on HDFS and name it by its URI, or raise %s."
              .formatted(maxMegabytes, JobTrackerSettings.MAX_FILE_MB.key()));
    }
  }

  /** Whether the blob is here. If so it counts as just used, so that no clean-up takes it now. */
  public synchronized boolean claim(BlobRef blob) throws IOException {
    Path file = path(blob.getSha256());
    try {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
      return Files.size(file) == blob.getSize();
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  public Path path(String sha256) {
    if (!SHA_256.matcher(sha256).matches()) {
      throw new UserException("A file of the job is named by something other than a SHA-256.");
    }
    return folder.resolve(sha256);
  }

  /** Removes blobs and abandoned uploads that are not needed and were last used before a time. */
  public void removeUnused(Set<String> needed, Instant usedBefore) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        if (!needed.contains(file.getFileName().toString())) {
          removeIfUnused(file, usedBefore);
        }
      }
    }
  }

  private synchronized void removeIfUnused(Path file, Instant usedBefore) throws IOException {
    try {
      if (Files.getLastModifiedTime(file).toInstant().isBefore(usedBefore)) {
        Files.delete(file);
      }
    } catch (NoSuchFileException e) {
      // An upload that has finished since the folder was listed.
    }
  }
}
