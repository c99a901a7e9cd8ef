package dev.drover.compatibility.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.drover.compatibility.JobFixture;
import dev.drover.compatibility.Libraries;
import dev.drover.harness.CommandResult;
import dev.drover.harness.JobOutput;
import dev.drover.harness.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

class HadoopOneJarIT extends JobFixture {
  @Test
  void runsAJarCompiledAgainstHadoop121() throws Exception {
    Path classes = folder.resolve("classes");
    Path jar = folder.resolve("old.jar");
    List<Path> hadoopOne =
        List.of(
            Libraries.built("hadoop-core-1.2.1.jar"), Libraries.named("commons-logging").get(0));
    Path source = Libraries.built("test-classes/hadoop1/LineLengths.java");
    runTool(
        "javac", "--release", "8", "-cp", Libraries.asClassPath(hadoopOne), "-d", classes, source);
    runTool("jar", "cfe", jar, "LineLengths", "-C", classes, ".");
    Path ignored = Files.writeString(folder.resolve("ignored"), "skip\n");

    CommandResult result =
        TestCluster.shared()
            .drover("jar", jar, ignored, input("a\nbb\nskip\nc\n"), folder.resolve("out"));

    assertThat(result.requireSuccess().out()).contains("read 4", "ignored 1");
    assertThat(JobOutput.files(folder.resolve("out")))
        .containsOnly(entry("part-00000", "2=1\n"), entry("part-00001", "1=2\n"));
  }

  private static void runTool(String name, Object... arguments) {
    String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words))
        .as(name)
        .isZero();
  }
}
