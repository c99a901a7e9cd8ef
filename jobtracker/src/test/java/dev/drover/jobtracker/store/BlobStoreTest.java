package dev.drover.jobtracker.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlobStoreTest {
  @TempDir Path folder;

  @Test
  void cleanUpSparesWhatIsNeededOrWasJustClaimed() throws IOException {
    BlobStore blobs = new BlobStore(folder, new Settings(Map.of()));
    BlobRef needed = blobs.put(ByteString.copyFromUtf8("needed"));
    BlobRef claimed = blobs.put(ByteString.copyFromUtf8("claimed"));
    BlobRef unused = blobs.put(ByteString.copyFromUtf8("unused"));
    for (BlobRef blob : List.of(needed, claimed, unused)) {
      Files.setLastModifiedTime(blobs.path(blob.getSha256()), FileTime.fromMillis(0));
    }
    assertThat(blobs.claim(claimed)).isTrue();
    blobs.removeUnused(Set.of(needed.getSha256()), Instant.ofEpochSecond(1000));

    assertThat(List.of(blobs.claim(needed), blobs.claim(claimed), blobs.claim(unused)))
        .containsExactly(true, true, false);
  }

  @Test
  void anAbandonedUploadLeavesNothing() throws IOException {
    try (BlobStore.Upload upload = new BlobStore(folder, new Settings(Map.of())).upload()) {
      upload.write(ByteString.copyFromUtf8("half a jar"));
    }
    assertThat(folder).isEmptyDirectory();
  }
}
