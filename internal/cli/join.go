package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/guagua-go/guagua/builtin/launcher/join"
	"github.com/guagua-go/guagua/internal/catalog"
	"github.com/guagua-go/guagua/internal/job"
	"github.com/guagua-go/guagua/internal/settings"
	"github.com/guagua-go/guagua/internal/supervisor"
	"github.com/guagua-go/guagua/plugins/secret"
)

func (p *Program) joinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "join ADDRESS",
		Short: "Run workers for a job that was started with --on join",
		Long: "Run workers for a job that was started with --on join, until it ends. The job may start later.\n" +
			secret.Variable + " must name a file that holds the job's secret. Settings and WASM modules come from the job.",
		Example: "  " + secret.Variable + "=job.secret guagua join head.example.com:7482",
		Args:    cobra.ExactArgs(1),
	}
	flags := addSettingFlags(cmd.Flags(), keyFlag{"timeout", "", join.Timeout.Spec, "the `time` for which to look for the job (default " + join.Timeout.Default + ")"})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		address, err := join.ParseAddress(args[0])
		if err != nil {
			return job.UsageError{Err: err}
		}
		agent, err := p.agent(flags)
		if err != nil {
			return job.UsageError{Err: err}
		}
		agent.Address = func(context.Context) (string, error) { return address, nil }
		if err = agent.Run(cmd.Context()); err != nil && cmd.Context().Err() != nil {
			return interruption{}
		}
		return err
	}
	return cmd
}

// agent returns an agent that lacks only its Address.
func (p *Program) agent(flags *settingFlags) (agent join.Agent, err error) {
	set, err := flags.read(nil)
	if err != nil {
		return agent, err
	}
	compiled, err := catalog.New(p.Compiled, nil)
	if err != nil {
		return agent, err
	}
	if agent.Settings, _, err = set.Resolve(compiled.Options()); err != nil {
		return agent, err
	}
	agent.Log = settings.Logger(agent.Settings, p.Stderr)
	agent.Secret, err = secret.Shared()
	return agent, err
}

// An interruption of a host has the exit status of a job's, but the job goes on.
type interruption struct{}

func (interruption) Error() string { return "interrupted: this host has left the job" }
func (interruption) Unwrap() error { return supervisor.ErrInterrupted }
