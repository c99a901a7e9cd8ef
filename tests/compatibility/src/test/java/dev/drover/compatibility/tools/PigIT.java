package dev.drover.compatibility.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.compatibility.JobFixture;
import dev.drover.compatibility.Libraries;
import dev.drover.harness.CommandResult;
import dev.drover.harness.JobOutput;
import dev.drover.harness.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class PigIT extends JobFixture {
  @Test
  void joinsAndOrders() throws Exception {
    input("1\tAda\n2\tBruno\n3\tChidi\n4\tDara\n", "1\t30\n2\t5\n3\t20\n1\t12\n2\t60\n9\t99\n");
    Path script =
        Files.writeString(
            folder.resolve("report.pig"),
            """
            customers = LOAD 'in/0.txt' AS (id:int, name:chararray);
            orders = LOAD 'in/1.txt' AS (customer:int, amount:int);
            joined = JOIN customers BY id, orders BY customer;
            totals = FOREACH (GROUP joined BY name) GENERATE group, SUM(joined.amount) AS total;
            ranked = ORDER totals BY total DESC PARALLEL 2;
            STORE ranked INTO 'out';
            """);
    List<Path> libraries =
        Libraries.named(
            "pig-",
            "antlr-runtime",
            "automaton",
            "jackson-core-asl",
            "jackson-mapper-asl",
            "joda-time",
            "jline-2",
            "commons-collections-3");
    libraries.add(Libraries.built("pig-roaring-bitmap.jar"));

    CommandResult result =
        TestCluster.shared()
            .script(
                "drover",
                "jar",
                libraries.get(0),
                "-Dpig.temp.dir=" + folder,
                "-Dpig.additional.jars.uris="
                    + Libraries.asOption(Libraries.named("commons-collections-3")),
                "-x",
                "mapreduce",
                script)
            .environment("HADOOP_CLASSPATH", Libraries.asClassPath(libraries))
            .in(folder)
            .run();

    assertThat(result.requireSuccess().jobIds())
        .hasSizeGreaterThan(2)
        .noneMatch(id -> id.startsWith("job_local"));
    assertThat(JobOutput.lines(folder.resolve("out")))
        .containsExactly("Bruno\t65", "Ada\t42", "Chidi\t20");
  }
}
