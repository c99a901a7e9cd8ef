package dev.drover.product.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.drover.harness.CommandResult;
import dev.drover.harness.JobJar;
import dev.drover.harness.JobOutput;
import dev.drover.harness.Product;
import dev.drover.harness.RunningCommand;
import dev.drover.harness.SiteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The life of one cluster on four machines, in order, from the tarball to the last stop. */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SeveralMachinesIT {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String DROVER = "Ann's Drover";
  private static final String HDFS = "hdfs://10.77.0.1:8020";
  private static final int SHUFFLE_PORT = 8027;

  private Path root;
  private Datacenter datacenter;
  private RunningCommand hdfs;
  private Machine head;
  private Machine one;
  private Machine two;
  private Machine three;

  @BeforeAll
  void unpackTheRelease(@TempDir Path folder) throws IOException {
    root = folder;
    datacenter = new Datacenter(root, List.of("head", "one", "two", "three"));
    head = datacenter.machine("head");
    one = datacenter.machine("one");
    two = datacenter.machine("two");
    three = datacenter.machine("three");
    List<String> java = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp");
    hdfs =
        head.onNetwork(
                Product.java(),
                java,
                System.getProperty("java.class.path"),
                NetworkHdfs.class.getName(),
                HDFS,
                root.resolve("hdfs"))
            .start();
    Files.copy(Tarball.in(Product.home()), datacenter.shared().resolve("drover.tar.gz"));
    unpack(head, DROVER);
    unpack(three, "client");
    SiteFile.write(
        head.home().resolve(DROVER + "/conf/drover-site.xml"),
        Map.of(
            "fs.defaultFS",
            HDFS,
            "drover.tasktracker.cores",
            "1",
            "drover.tasktracker.shuffle.port",
            Integer.toString(SHUFFLE_PORT),
            "drover.jobtracker.worker.expiry.millis",
            "8000"));
    // Four sets of class-data archives would cost more time than they save here.
    head.write(DROVER + "/conf/drover-env.sh", "DROVER_ARCHIVE_DIR=none\r\n");
    three.write("client/conf/drover-env.sh", "DROVER_ARCHIVE_DIR=none\n");
  }

  @AfterAll
  void removeTheMachines() {
    hdfs.close();
    datacenter.close();
  }

  @Test
  @Order(1)
  void eachHostThatFailsIsNamedWithItsRemedy() throws IOException {
    head.write(DROVER + "/conf/workers", "\uFEFFone\r\ntwo # new\r\n\r\nthree\r\nONE\r\nfuor\r\n");
    one.write(".bashrc", "printf Welcome; export JAVA_HOME=/opt/no-java");
    two.write(".drover", "a file where the data folder belongs");
    three.block("tcp dport 8021");

    CommandResult start = head.run(DROVER + "/bin/start-cluster.sh");

    assertThat(start.exitCode()).as(start.toString()).isEqualTo(1);
    assertThat(start.err())
        .containsPattern("(?m)^one +FAILED: JAVA_HOME is /opt/no-java.*Java 17")
        .containsPattern("(?m)^two +FAILED: Cannot write to .*DROVER_DATA_DIR")
        .containsPattern("(?m)^three +FAILED: Cannot reach the JobTracker on port 8021")
        .containsPattern("(?m)^fuor +FAILED: SSH failed .*spelling")
        .contains("4 of 4 workers failed");
  }

  @Test
  @Order(2)
  void startsWhatIsMissingOnceTheFaultsAreMended() throws IOException {
    head.write(DROVER + "/conf/workers", "one\ntwo\n");
    one.write(".bashrc", "printf Welcome");
    Files.delete(two.home().resolve(".drover"));
    three.unblock();

    assertThat(startCluster())
        .containsPattern("(?m)^jobtracker +already running .*TLS")
        .containsPattern("(?m)^one +started, 1 core, \\d+ MB$")
        .containsPattern("(?m)^two +started, .*copied$")
        .contains("https://" + head.address() + ":8026/?token=");
  }

  @Test
  @Order(3)
  void workersJoinTheRunningCluster() throws IOException {
    head.write(DROVER + "/conf/workers", "one\ntwo\nthree\nhead\n");

    assertThat(startCluster())
        .containsPattern("(?m)^one +already running")
        .containsPattern("(?m)^two +already running")
        .containsPattern("(?m)^three +started")
        .containsPattern("(?m)^tasktracker-1 +started");
    assertThat(drover("credentials", "list").requireSuccess().out().lines())
        .filteredOn(line -> line.startsWith("worker"))
        .hasSize(4);
  }

  @Test
  @Order(4)
  void theDoctorFindsTheOneBrokenPairOfWorkers() {
    await().atMost(PATIENCE).until(() -> hdfs.text().contains(NetworkHdfs.READY));
    one.block("ip daddr " + two.address() + " tcp dport " + SHUFFLE_PORT);

    CommandResult doctor = drover("doctor");
    one.unblock();

    assertThat(doctor.exitCode()).as(doctor.toString()).isEqualTo(1);
    assertThat(doctor.out()).containsPattern("ok +storage +" + HDFS);
    assertThat(doctor.out().lines())
        .filteredOn(line -> line.startsWith("PROBLEM"))
        .singleElement()
        .asString()
        .containsSubsequence(one.address(), "cannot fetch from", two.address());
  }

  @Test
  @Order(5)
  void localFilesWorkOnASharedMountAndFailEarlyWithoutOne() throws IOException {
    String jar = DROVER + "/examples/target/wordcount.jar";
    head.write("in/text", "b a b\n");
    String unshared = "file://" + Machine.HOME;
    String shared = "file://" + Machine.SHARED;
    Files.writeString(datacenter.shared().resolve("text"), "b a b\n");

    drover("jar", jar, shared + "/text", shared + "/counts").requireSuccess();
    CommandResult unsharedInput = drover("jar", jar, unshared + "/in", shared + "/nothing");
    CommandResult unsharedOutput = drover("jar", jar, shared + "/text", unshared + "/out");

    assertThat(JobOutput.lines(datacenter.shared().resolve("counts")))
        .containsExactly("a\t1", "b\t2");
    for (CommandResult failed : List.of(unsharedInput, unsharedOutput)) {
      assertThat(failed.exitCode()).as(failed.toString()).isNotZero();
      assertThat(failed.text()).containsIgnoringCase("shared");
    }
    for (Machine worker : List.of(one, two, three)) {
      assertThat(worker.home().resolve("out")).doesNotExist();
    }
  }

  @Test
  @Order(6)
  void aSortFromAnotherHostSurvivesTheLossOfAWorker() throws IOException {
    drover("credentials", "issue", "ann").requireSuccess();
    three.write("ann.credential", Files.readString(head.home().resolve("ann.credential")));
    List<String> records = writeRecords(Files.createDirectory(datacenter.shared().resolve("in")));
    Files.copy(JobJar.of(GatedSort.class), datacenter.shared().resolve("sort.jar"));
    three.run("mkdir", "/mnt/gate").requireSuccess();
    datacenter.shared().resolve("sort.jar").toFile().setReadable(true, false);
    drover("fs", "-put", "/mnt/in", "/in").requireSuccess();
    Path gate = datacenter.shared().resolve("gate");

    CommandResult sort;
    try (RunningCommand running =
        three
            .command(
                "DROVER_CREDENTIAL=ann.credential",
                List.of("client/bin/drover", "jar", "/mnt/sort.jar"),
                List.of("-Dgate=/mnt/gate", "-Ddfs.replication=1", HDFS + "/in", HDFS + "/out"))
            .start()) {
      await()
          .atMost(PATIENCE)
          .failFast(() -> assertThat(running.process().isAlive()).as(running.text()).isTrue())
          .until(() -> gate.toFile().list((folder, name) -> name.endsWith(".waiting")).length == 4);
      two.block("ip daddr != 127.0.0.0/8");
      Files.createFile(gate.resolve("open"));
      sort = running.await().requireSuccess();
    } finally {
      two.unblock();
    }

    drover("fs", "-get", "/out", "/mnt/sorted").requireSuccess();
    Map<String, String> parts = JobOutput.files(datacenter.shared().resolve("sorted"));
    assertThat(parts).hasSize(3);
    parts.values().forEach(part -> assertThat(part.lines().toList()).isSorted());
    assertThat(parts.values().stream().flatMap(String::lines).sorted().toList())
        .isEqualTo(records.stream().sorted().toList());
    assertThat(drover("job", "status", sort.jobIds().get(0), "--json").requireSuccess().out())
        .containsPattern("\"owner\": *\"ann\"")
        .containsPattern("\"killedAttempts\": *[1-9]");
  }

  @Test
  @Order(7)
  void noSecretIsInALogOrACommandLine() throws IOException {
    List<String> secrets = new ArrayList<>();
    List<String> exposed = new ArrayList<>();
    for (Machine machine : datacenter.machines()) {
      exposed.addAll(machine.programs());
      try (Stream<Path> files = Files.walk(machine.home().resolve(".drover"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          if (file.toString().contains("/logs/")) {
            exposed.add(Files.readString(file));
          } else if (file.toString().matches(".*\\.(credential|token)")) {
            Pattern token = Pattern.compile("\\b[0-9a-f]{48}\\b");
            token
                .matcher(Files.readString(file))
                .results()
                .map(MatchResult::group)
                .forEach(secrets::add);
          }
        }
      }
    }

    assertThat(secrets).hasSize(6);
    assertThat(String.join("\n", exposed))
        .contains("AdminMain tasktracker", "offers 1 cores")
        .doesNotContain(secrets)
        .doesNotContain("PRIVATE KEY");
  }

  @Test
  @Order(8)
  void aDrainedWorkerLeavesByItself() {
    drover("cluster", "drain", "one").requireSuccess();

    await().atMost(PATIENCE).untilAsserted(() -> assertThat(one.programs()).isEmpty());
    assertThat(three.programs()).isNotEmpty();
  }

  @Test
  @Order(9)
  void aWorkerJoinsWithoutSshAndLeavesWhenItsCredentialIsRevoked() throws IOException {
    drover("credentials", "issue", "extra", "--role", "worker").requireSuccess();
    three.write("extra.credential", Files.readString(head.home().resolve("extra.credential")));

    try (RunningCommand worker =
        three
            .command(
                "DROVER_DATA_DIR=extra",
                List.of("client/bin/drover", "tasktracker", "--credential", "extra.credential"))
            .start()) {
      Path log = three.home().resolve("extra/logs/tasktracker-1.log");
      await()
          .atMost(PATIENCE)
          .failFast(() -> assertThat(worker.process().isAlive()).as(worker.text()).isTrue())
          .untilAsserted(() -> assertThat(log).content().contains("Connected to the JobTracker"));
      drover("credentials", "revoke", "extra").requireSuccess();

      CommandResult refused = worker.await();
      assertThat(refused.exitCode()).isEqualTo(1);
      assertThat(refused.err()).contains("revoked");
    }
  }

  @Test
  @Order(10)
  void stoppingLeavesNoProcessEvenOnHostsThatAreNoLongerListed() throws IOException {
    head.write(DROVER + "/conf/workers", "one\n");

    head.run(DROVER + "/bin/stop-cluster.sh").requireSuccess();

    assertThat(datacenter.machines()).flatMap(Machine::programs).isEmpty();
  }

  private String startCluster() {
    return head.run(DROVER + "/bin/start-cluster.sh").requireSuccess().out();
  }

  private CommandResult drover(Object... arguments) {
    return head.run(DROVER + "/bin/drover", Arrays.asList(arguments));
  }

  private static void unpack(Machine machine, String folder) {
    machine.run("mkdir", folder).requireSuccess();
    machine
        .run("tar", "-xzf", "/mnt/drover.tar.gz", "-C", folder, "--strip-components=1")
        .requireSuccess();
  }

  /** Twelve files, and so twelve maps. */
  private static List<String> writeRecords(Path folder) throws IOException {
    Random random = new Random(5);
    List<String> all = new ArrayList<>();
    for (int file = 0; file < 12; file++) {
      List<String> records =
          IntStream.range(0, 10_000)
              .mapToObj(line -> "%016x\tline %d".formatted(random.nextLong(), line))
              .toList();
      Files.write(folder.resolve("part" + file), records);
      all.addAll(records);
    }
    return all;
  }
}
