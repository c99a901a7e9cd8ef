package dev.drover.tasktracker.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.LogRequest;
import dev.drover.protocol.message.LogStream;
import dev.drover.tasktracker.storage.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttemptLogsTest {
  @TempDir Path root;
  private AttemptLogs logs;

  @BeforeEach
  void open() {
    logs = new AttemptLogs(root);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, 0123456789",
    "2, 3, 234",
    "-4, 0, 6789",
    "-9223372036854775808, 2, 01",
    "99, 5, ''",
    "8, -1, 89"
  })
  void readsAnyRange(long offset, int maxBytes, String expected) throws IOException {
    append("job_1_1", "0123456789");
    LogRequest request = request("job_1_1").setOffset(offset).setMaxBytes(maxBytes).build();
    assertThat(logs.read(request, true).getData().toStringUtf8()).isEqualTo(expected);
  }

  @Test
  void aLogStopsGrowingAtItsLimit() {
    append("job_1_1", "0123456");
    append("job_1_1", "789abcdef");
    append("job_1_1", "more");
    assertThat(logs.tails(attempt("job_1_1")))
        .singleElement()
        .satisfies(tail -> assertThat(tail.getData().toStringUtf8()).isEqualTo("0123456789"));
  }

  @Test
  void aJobIdCannotLeadOutOfTheLogFolder() {
    assertThatThrownBy(() -> logs.read(request("../../elsewhere").build(), true))
        .hasMessageContaining("leads out");
  }

  @Test
  void expiresByAgeThenBySizeHoweverSmallAndSparesRunningJobs() throws IOException {
    for (int job = 1; job <= 5; job++) {
      append("job_1_" + job, "0123456789");
      Files.setLastModifiedTime(root.resolve("job_1_" + job), FileTime.fromMillis(job * 1000L));
    }
    assertThat(logs.expire(Set.of("job_1_1"), Instant.ofEpochSecond(3), Long.MAX_VALUE))
        .isEqualTo(30);
    long roomForTwo = 2 * AttemptLogs.SMALLEST_JOB_BYTES;
    assertThat(logs.expire(Set.of("job_1_1"), Instant.EPOCH, roomForTwo)).isEqualTo(20);
    assertThat(Folders.list(root))
        .map(folder -> folder.getFileName().toString())
        .containsExactly("job_1_1", "job_1_4", "job_1_5");
  }

  @Test
  void aLargeJobCountsForItsSize() {
    int size = 1 << 20;
    logs.append(attempt("job_1_1"), LogStream.STDERR, new byte[size], size, size);

    assertThat(logs.expire(Set.of(), Instant.EPOCH, size)).isEqualTo(size);
    assertThat(logs.expire(Set.of(), Instant.EPOCH, size - 1)).isZero();
    assertThat(root).isEmptyDirectory();
  }

  private void append(String job, String text) {
    logs.append(attempt(job), LogStream.STDERR, text.getBytes(UTF_8), text.length(), 10);
  }

  private static LogRequest.Builder request(String job) {
    return LogRequest.newBuilder().setAttempt(attempt(job)).setStream(LogStream.STDERR);
  }

  private static AttemptId attempt(String job) {
    return AttemptId.newBuilder().setJobId(job).build();
  }
}
