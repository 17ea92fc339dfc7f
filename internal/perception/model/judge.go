//go:build !contactgraph

package model

import "github.com/abigail/abigail/ontology"

// judge asks the linear program which objects are supported, and if need be by what.
func judge(engine *ontology.Engine, scene *ontology.Scene, supporters bool) (ontology.Support, error) {
	if supporters {
		return engine.Support(scene)
	}
	supported, err := engine.Supported(scene)
	return ontology.Support{Supported: supported}, err
}
