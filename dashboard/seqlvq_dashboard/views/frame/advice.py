"""When to change each setting. The table in docs/api.md says the same."""

ADVICE = {
    "rule": "Choose fixed to see what learning the costs gains.",
    "cost_rate": "Raise it if the costs barely move; lower it if they jump about.",
    "hebbian_rate": "Lower it if costs fall to 0 or accuracy drops, as on long sequences.",
    "prototype_rate": "Lower it to watch the climb; 1 is quickest.",
    "seed": "Change it to see how much is luck.",
    "start": "Dearer gaps suit sequences in which position matters.",
    "freeze": "Freeze one kind to see what the other does alone.",
    "per_class_costs": "Try it with many rows of each class; with few, it overfits.",
    "beta": "Try 2 to 10 on noisy sequences. It takes about 50 times as long.",
    "cost_prior": "Raise it on small or noisy data; lower it if the costs stay near their start.",
    "hebbian_every": "Raise it to let the prototypes settle in between.",
    "prototypes_per_class": "Raise it if a class forms several clusters on the map.",
    "prototype_update": "Choose online only to follow the paper.",
    "prototype_prior": "Raise it on small or noisy data; lower it if classes overlap on the map.",
    "sharpness": "Lower it if many labels are wrong; raise it on clean data.",
    "squashing": "Choose the sigmoid if some labels are plainly wrong.",
    "locality": "Raise it if each class is many small families; lower it if each is one blob.",
    "class_weight": "Weigh classes equally if a small one is ignored.",
    "landmarks": "Lower it for speed and memory; raise it for accuracy on large data.",
    "start_costs": "Give one if a matrix is known to suit your symbols.",
}
