"""The least case in which OpenFOAM's viewFactor model runs once, on a mesh with the patches inner and outer."""

import re

import numpy as np


def field(kind, dimensions, inside, inner, outer=None):
    return kind, (f"dimensions [{dimensions}]; internalField uniform {inside};"
                  f"boundaryField {{ inner {{ {inner} }} outer {{ {outer or inner} }} }}")


def write_case(folder, temperatures, emissivities):
    optics = "".join(f"{name} {{ type lookup; emissivity {share}; absorptivity {share}; }}"
                     for name, share in zip(("inner", "outer"), emissivities))
    dictionaries = {
        "system/controlDict": "startFrom startTime; startTime 0; stopAt endTime; endTime 1; deltaT 1;"
                              "writeControl timeStep; writeInterval 1; writePrecision 16; writeFormat ascii;",
        "system/fvSchemes": "ddtSchemes { default steadyState; } gradSchemes { default Gauss linear; }"
                            'divSchemes { default Gauss linear; "div\\(phi,.*\\)" bounded Gauss upwind; }'
                            "laplacianSchemes { default Gauss linear uncorrected; }"
                            "interpolationSchemes { default linear; } snGradSchemes { default uncorrected; }",
        "system/fvSolution": 'solvers { ".*" { solver smoothSolver; smoother GaussSeidel; maxIter 1; } }'
                             "SIMPLE { momentumPredictor no; pRefCell 0; pRefValue 1e5; }"
                             'relaxationFactors { equations { U 0.5; h 0.01; } }',
        "constant/turbulenceProperties": "simulationType laminar;",
        "constant/thermophysicalProperties":
            "thermoType { type heRhoThermo; mixture pureMixture; transport const; thermo hConst; specie specie;"
            "equationOfState perfectGas; energy sensibleEnthalpy; } mixture { specie { molWeight 29; }"
            "thermodynamics { Cp 1000; Hf 0; } transport { mu 2e-5; Pr 0.7; } }",
        "constant/radiationProperties":
            "radiation on; radiationModel viewFactor; viewFactorCoeffs { smoothing false; constantEmissivity true; }"
            "solverFreq 1; absorptionEmissionModel none; scatterModel none; sootModel none;",
        "constant/boundaryRadiationProperties": optics,
        "constant/viewFactorsDict": "writeViewFactorMatrix false;",
    }
    files = {name: ("dictionary", text) for name, text in dictionaries.items()}
    files["constant/g"] = "uniformDimensionedVectorField", "dimensions [0 1 -2 0 0 0 0]; value (0 0 0);"
    files["0/T"] = field("volScalarField", "0 0 0 1 0 0 0", 400,
                         *(f"type fixedValue; value uniform {kelvin};" for kelvin in temperatures))
    files["0/U"] = field("volVectorField", "0 1 -1 0 0 0 0", "(0 0 0)", "type noSlip;")
    files["0/p"] = field("volScalarField", "1 -1 -2 0 0 0 0", 1e5, "type calculated; value uniform 1e5;")
    files["0/p_rgh"] = field("volScalarField", "1 -1 -2 0 0 0 0", 1e5, "type fixedFluxPressure; value uniform 1e5;")
    files["0/qr"] = field("volScalarField", "1 0 -3 0 0 0 0", 0,
                          "type greyDiffusiveRadiationViewFactor; qro uniform 0; value uniform 0;")
    for name, (kind, text) in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        header = f"FoamFile {{ version 2.0; format ascii; class {kind}; object {name.split('/')[1]}; }}"
        (folder / name).write_text(f"{header}\n{text}\n")


def mark_walls(folder):
    file = folder / "constant" / "polyMesh" / "boundary"
    file.write_text(re.sub(r"\btype +patch;", "type wall; inGroups 2(wall viewFactorWall);", file.read_text()))


def absorbed_fluxes(folder):
    """For each face, in the order of the mesh."""
    lists = re.findall(r"\bvalue +nonuniform List<scalar>\s*\d+\s*\(([^)]*)\)", (folder / "1" / "qr").read_text())
    return np.array(" ".join(lists).split(), float)
