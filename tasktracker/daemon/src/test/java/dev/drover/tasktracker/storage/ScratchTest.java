package dev.drover.tasktracker.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.drover.protocol.UserException;
import dev.drover.protocol.settings.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchTest {
  @TempDir Path root;

  @Test
  void takesTurnsAmongTheDisksThatWorkAndForgivesOneThatRecovers() throws IOException {
    Path blocked = Files.createFile(root.resolve("b"));
    List<Path> roots = List.of(root.resolve("a"), blocked.resolve("x"), root.resolve("c"));
    try (Scratch scratch = new Scratch(roots, "run", 0)) {
      assertThat(scratch.health().getProblem()).isEmpty();
      assertThat(scratch.health().getDisks(1).getProblem()).contains("cannot be written");
      assertThat(List.of(scratch.inTurn().get(0).root(), scratch.inTurn().get(0).root()))
          .containsExactlyInAnyOrder(roots.get(0), roots.get(2));

      Files.delete(blocked);
      scratch.check();
      assertThat(scratch.inTurn()).hasSize(3);
    }
  }

  @Test
  void judgesFreeBytesAndSaysWhatToDo() {
    try (Scratch scratch = new Scratch(List.of(root.resolve("a")), "run", Integer.MAX_VALUE)) {
      assertThat(scratch.health().getProblem())
          .contains("MB are free", root.toString(), "mapreduce.cluster.local.dir");
    }
  }

  @Test
  void clearsWhatAnEarlierRunLeftWithoutFollowingLinks() throws IOException {
    Path precious = Files.createFile(Files.createDirectory(root.resolve("data")).resolve("file"));
    Path old = Files.createDirectories(root.resolve("a/old/locked"));
    Files.createSymbolicLink(old.resolve("link"), precious.getParent());
    assertThat(old.toFile().setWritable(false)).isTrue();
    try (Scratch scratch = new Scratch(List.of(root.resolve("a")), "run", 0)) {
      await().until(() -> !Files.exists(old.getParent()));
      assertThat(scratch.newPath(Disk.Area.JOBS).getParent()).isDirectory();
    }
    assertThat(root.resolve("a")).doesNotExist();
    assertThat(precious).exists();
  }

  @Test
  void aWorkerKeepsItsIdentityAndItsFolderToItself() {
    Installation installation = new Installation(root, root, root);
    String identity;
    try (WorkerFolder first = WorkerFolder.open(installation, "one")) {
      identity = first.identity();
      assertThatThrownBy(() -> WorkerFolder.open(installation, "one"))
          .isInstanceOf(UserException.class)
          .hasMessageContaining("Another TaskTracker");
    }
    try (WorkerFolder again = WorkerFolder.open(installation, "one")) {
      assertThat(again.identity()).isEqualTo(identity);
    }
  }
}
