pid 2
login made-up-token-4711 2.5
end 1.001
