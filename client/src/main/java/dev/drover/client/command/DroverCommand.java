package dev.drover.client.command;

import dev.drover.protocol.command.RootCommand;
import dev.drover.protocol.settings.Installation;
import java.io.File;
import java.util.List;
import java.util.Optional;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The grammar of {@code bin/drover}. */
@Command(
    name = "drover",
    description = "Runs Hadoop MapReduce jobs.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {"", "'drover COMMAND --help' says more."},
    subcommands = {DroverCommand.Jar.class, JobCommands.class, ClusterCommands.class})
final class DroverCommand extends RootCommand {
  /** Commands that have parsers of their own, for the help and for completion. */
  private static final String[][] OTHER_COMMANDS = {
    {"streaming", "Run a Hadoop Streaming job."},
    {"fs", "Work with files, as 'hadoop fs' does."},
    {"start-cluster", "Start the daemons, as start-cluster.sh does."},
    {"stop-cluster", "Stop the daemons, as stop-cluster.sh does."},
    {"jobtracker", "Run the JobTracker in the foreground."},
    {"tasktracker", "Run a TaskTracker in the foreground."},
    {"doctor", "Check the settings, disks, HDFS and links."},
    {"credentials", "Issue, revoke and list credentials."},
    {"prepare", "Build the class-data archives now, not in the background."},
  };

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  /** {@link DriverMain} runs this command; here it is only described. */
  @Command(
      name = "jar",
      description =
          "Run a job's jar, as 'hadoop jar' does. With no cluster, an embedded one runs it.",
      footer = {
        "",
        "A driver that uses ToolRunner takes -D KEY=VALUE, -files, -libjars, -archives,",
        "-conf and -fs before its own arguments. The exit code is the driver's."
      })
  static class Jar {
    @Option(names = "--detach", description = "Print the job's id and return once it is accepted.")
    boolean detach;

    @Option(names = "--json", description = "Print each job's report as JSON.")
    boolean json;

    @Parameters(index = "0", paramLabel = "JAR", description = "The job's jar.")
    File jar = new File("");

    @Parameters(
        index = "1..*",
        paramLabel = "ARGUMENT",
        description = "The main class, unless the manifest names one; then its arguments.")
    List<String> arguments = List.of();
  }

  static int execute(List<String> words) {
    if (words.size() > 1 && !words.contains("--help") && !words.contains("-h")) {
      EarlyStart.forQuestions();
    }
    CommandLine parser = new DroverCommand().newParser();
    for (String[] other : OTHER_COMMANDS) {
      CommandSpec spec = CommandSpec.create();
      spec.usageMessage().description(other[1]);
      parser.addSubcommand(other[0], spec);
    }
    CommandSpec completion =
        CommandSpec.wrapWithoutInspection(
            (Runnable) () -> System.out.print(AutoComplete.bash("drover", parser)));
    completion.usageMessage().description("Print a completion script for bash and zsh.");
    parser.addSubcommand("completion", completion);
    parser.getCommandSpec().version("Drover " + Installation.VERSION);
    return parser.execute(MapredSpellings.translate(words).toArray(String[]::new));
  }

  @Override
  protected Optional<String> explain(Exception failure) {
    return BadInput.explain(failure);
  }
}
