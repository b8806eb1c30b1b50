pid 1
login <token> 1.5
end 1.000
